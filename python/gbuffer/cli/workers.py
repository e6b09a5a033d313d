"""Where the `render` command renders: here, in a pool of processes, or on a Dask cluster."""

import argparse
import importlib
import multiprocessing
import os
import signal
import threading
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import AbstractContextManager, nullcontext


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options for devices and workers."""
    group = parser.add_argument_group("where to render")
    group.add_argument("--device", default="auto", help="auto, gpu, cpu or cuda:N (default: %(default)s)")
    add = group.add_mutually_exclusive_group().add_argument
    add("--workers", type=int, default=1, metavar="N", help="processes on this machine, spread over its GPUs")
    add("--scheduler", metavar="ADDRESS", help="a Dask scheduler whose workers all see DIR at the same path")


def _follow_parent() -> None:
    """Leave Ctrl-C to the command, and end if it is killed: a pool's workers would otherwise wait for ever."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def executor(arguments: argparse.Namespace) -> AbstractContextManager[Executor | None]:
    """What `render_dataset` is to run on."""
    if arguments.scheduler:
        try:
            client: AbstractContextManager[Executor] = importlib.import_module("distributed").Client(
                arguments.scheduler
            )
        except ImportError as error:
            raise ImportError('--scheduler needs Dask: pip install "gbuffer[dask]"') from error
        return client
    if arguments.workers < 1:
        raise ValueError("--workers must be 1 or more")
    if arguments.workers == 1:
        return nullcontext()
    # A forked process could not use the driver if this one had started it.
    return ProcessPoolExecutor(arguments.workers, multiprocessing.get_context("spawn"), _follow_parent)
