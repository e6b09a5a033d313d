"""Runs each job in a new process, so that renderers share no driver state and each has its own peak memory.

A shared machine's speed drifts over seconds. So the processes of one workload take short turns, and each is stopped
while the others run.
"""

import importlib.util
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks.adapters import ENVIRONMENTS
from benchmarks.job import Job, Measurement, Results

LAUNCHES = 5


@dataclass(frozen=True)
class Worker:
    """A process that stops itself at the end of each turn."""

    renderer: str
    process: "subprocess.Popen[bytes]"
    folder: Path

    def wait_for_turn_to_end(self) -> None:
        """Return when it has stopped or exited."""
        os.waitid(os.P_PID, self.process.pid, os.WEXITED | os.WSTOPPED | os.WNOWAIT)

    def result(self) -> Measurement | str:
        """Its measurement, or why there is none."""
        if status := self.process.wait():
            errors = (self.folder / "errors").read_text(errors="replace")
            print(f"{self.renderer} ended with status {status}:\n{errors[-2000:]}", file=sys.stderr)
            return "timed out" if status == -signal.SIGALRM else "failed"
        result: Measurement | str = pickle.loads((self.folder / "result").read_bytes())
        return result


@contextmanager
def started(job: Job) -> Iterator[Worker]:
    """A worker that has had its first turn."""
    with tempfile.TemporaryDirectory() as name, Path(name, "errors").open("wb") as errors:
        folder = Path(name)
        (folder / "job").write_bytes(pickle.dumps(job))
        with subprocess.Popen(
            [sys.executable, "-m", "benchmarks.worker", folder / "job", folder / "result", str(time.monotonic())],
            cwd=Path(__file__).parents[1],
            env=ENVIRONMENTS.get(job.renderer, {}) | dict(os.environ),
            stdout=subprocess.DEVNULL,
            stderr=errors,
        ) as process:
            try:
                worker = Worker(job.renderer, process, folder)
                worker.wait_for_turn_to_end()
                yield worker
            finally:
                process.kill()


def run_in_turns(jobs: Sequence[Job]) -> Results:
    """One process's measurement for each job."""
    with ExitStack() as stack:
        workers = [stack.enter_context(started(job)) for job in jobs]
        while unfinished := [worker for worker in workers if worker.process.poll() is None]:
            for worker in unfinished:
                worker.process.send_signal(signal.SIGCONT)
                worker.wait_for_turn_to_end()
        return {worker.renderer: worker.result() for worker in workers}


def _median(results: Sequence[Measurement | str]) -> Measurement | str:
    measured = sorted((result for result in results if isinstance(result, Measurement)), key=lambda each: each.ms)
    return next((result for result in results if isinstance(result, str)), None) or measured[len(measured) // 2]


def run(jobs: Sequence[Job]) -> Results:
    """One workload's jobs. Start-up is the median of several processes, after one that warms the driver's cache."""
    installed = [job for job in jobs if importlib.util.find_spec(job.renderer)]
    results = run_in_turns(installed)
    if jobs[0].workload.from_launch:
        launches = [run_in_turns(installed) for _ in range(LAUNCHES)]
        results = {name: _median([launch[name] for launch in launches]) for name in results}
    return {job.renderer: results.get(job.renderer, "not installed") for job in jobs}
