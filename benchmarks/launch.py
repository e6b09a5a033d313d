"""Runs each job in a new process, so that renderers share no driver state and each has its own peak memory."""

import importlib.util
import os
import pickle
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.adapters import ENVIRONMENTS
from benchmarks.job import Job, Measurement

LAUNCHES = 5
TIME_LIMIT_SECONDS = 600


def run_once(job: Job) -> Measurement | str:
    """One process's measurement, or why there is none."""
    with tempfile.TemporaryDirectory() as folder:
        job_file, result_file = Path(folder, "job"), Path(folder, "result")
        job_file.write_bytes(pickle.dumps(job))
        try:
            subprocess.run(
                [sys.executable, "-m", "benchmarks.worker", job_file, result_file, str(time.monotonic())],
                cwd=Path(__file__).parents[1],
                env=ENVIRONMENTS.get(job.renderer, {}) | dict(os.environ),
                capture_output=True,
                text=True,
                check=True,
                timeout=TIME_LIMIT_SECONDS,
            )
        except subprocess.TimeoutExpired:
            return "timed out"
        except subprocess.CalledProcessError as error:
            print(f"{job.renderer} ended with status {error.returncode}:\n{error.stderr[-2000:]}", file=sys.stderr)
            return "failed"
        result: Measurement | str = pickle.loads(result_file.read_bytes())
        return result


def run(job: Job) -> Measurement | str:
    """The job's measurement. Start-up is the median of several processes, after one that warms the driver's cache."""
    if importlib.util.find_spec(job.renderer) is None:
        return "not installed"
    first = run_once(job)
    if isinstance(first, str) or not job.workload.from_launch:
        return first
    results = [run_once(job) for _ in range(LAUNCHES)]
    measured = sorted((result for result in results if isinstance(result, Measurement)), key=lambda each: each.ms)
    return measured[LAUNCHES // 2] if len(measured) == LAUNCHES else "failed"
