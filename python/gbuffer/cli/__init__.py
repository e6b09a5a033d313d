"""The `gbuffer` command. Each subcommand is a module with `add_arguments(parser)` and `run(arguments)`."""

import argparse
import sys
import warnings
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor

from gbuffer.cli import demo, devices, render
from gbuffer.errors import DeviceError, Error

COMMANDS = {"render": render, "demo": demo, "devices": devices}
FAILED, NO_DEVICE, INTERRUPTED = 1, 3, 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="gbuffer",
        description="Render 3D models without a display, and save every buffer.",
        epilog="Exit status: 0 done, 1 failed, 2 wrong usage, 3 no usable device, 130 interrupted.",
    )
    subparsers = parser.add_subparsers(dest="command", required=True)
    for name, command in COMMANDS.items():
        command.add_arguments(subparsers.add_parser(name, help=command.__doc__, description=command.__doc__))
    return parser


def _fail(status: int, message: object) -> int:
    print(f"gbuffer: {message}", file=sys.stderr)
    return status


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line (by default this process's) and return its exit status."""
    arguments = _parser().parse_args(argv)
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: print(f"gbuffer: warning: {message}", file=sys.stderr)
        try:
            COMMANDS[arguments.command].run(arguments)
        except DeviceError as error:
            return _fail(NO_DEVICE, error)
        except (Error, OSError, ValueError, TypeError, MemoryError, ImportError) as error:
            return _fail(FAILED, error)
        except BrokenExecutor:
            return _fail(FAILED, "a worker process died, perhaps for lack of memory; add --resume to carry on")
        except KeyboardInterrupt:
            return _fail(INTERRUPTED, "interrupted" + "; add --resume to carry on" * (arguments.command == "render"))
    return 0
