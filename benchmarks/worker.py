"""Times one renderer on one workload, in a process of its own, which `benchmarks.launch` starts."""

import importlib
import itertools
import os
import pickle
import re
import signal
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.adapters import BaseAdapter, Images
from benchmarks.description import CannotError, Workload
from benchmarks.job import Job, Measurement
from benchmarks.timing import median_ms

TIME_LIMIT_SECONDS = 600


def peak_megabytes() -> float:
    """This process's peak resident memory. getrusage() will not do: its figure starts from the parent's."""
    (kilobytes,) = re.findall(r"VmHWM:\s*(\d+) kB", Path("/proc/self/status").read_text())
    return int(kilobytes) / 1024


def timed_call(adapter: BaseAdapter, workload: Workload) -> Callable[[], Images]:
    """What is timed: move the parts if they move, then draw the next views. Gives the first of them."""
    views = itertools.cycle(workload.views)
    rest = np.array([part.position for part in workload.parts])
    steps = itertools.count()

    def call() -> Images:
        if workload.moving:
            positions = rest.copy()
            positions[1:, 1] += 0.05 * np.sin(next(steps) + np.arange(1, len(rest)))
            adapter.move(positions)
        if workload.views_per_call == 1:
            return adapter.draw(next(views))
        return adapter.draw_many(list(itertools.islice(views, workload.views_per_call)))[0]

    return call


def measure(job: Job, launched: float) -> Measurement:
    """Build the job's scene and time it; `launched` is when this process was started, on the monotonic clock."""
    workload = job.workload
    call = timed_call(importlib.import_module(f"benchmarks.adapters.{job.renderer}").Adapter(workload), workload)
    picture, depth = call()
    ms = 1000 * (time.monotonic() - launched)
    first = picture.copy(), None if depth is None else depth.copy()
    if not workload.from_launch:
        cycle = len(workload.views) // workload.views_per_call
        ms = median_ms(call, job.seconds, multiple_of=cycle, give_way=lambda: os.kill(os.getpid(), signal.SIGSTOP))
    return Measurement(ms, peak_megabytes(), first)


def main() -> None:
    """Write a Measurement, or why there is none, to the file named second."""
    signal.alarm(TIME_LIMIT_SECONDS)
    job_file, result_file, launched = sys.argv[1:]
    result: Measurement | str
    try:
        result = measure(pickle.loads(Path(job_file).read_bytes()), float(launched))
    except CannotError:
        result = "cannot"
    Path(result_file).write_bytes(pickle.dumps(result))
    os._exit(0)  # some renderers crash or hang as they shut down


if __name__ == "__main__":
    main()
