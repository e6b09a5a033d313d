"""`python -m benchmarks`: time gbuffer beside other renderers, and print Markdown tables."""

import argparse
import sys
from pathlib import Path

from benchmarks import launch, report
from benchmarks.adapters import RENDERERS
from benchmarks.bytecode import compile_package
from benchmarks.data import DATA
from benchmarks.job import Job, Results
from benchmarks.workloads import WORKLOADS


def parse_arguments() -> argparse.Namespace:
    """The command line."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--workloads", nargs="+", choices=WORKLOADS, default=list(WORKLOADS))
    parser.add_argument("--renderers", nargs="+", choices=RENDERERS, default=RENDERERS)
    parser.add_argument("--data", type=Path, default=DATA, help="models' folder")
    parser.add_argument("--seconds", type=float, default=2.0, help="least time for each renderer on each workload")
    parser.add_argument("--pictures", type=Path, help="save what each renderer drew in this folder")
    return parser.parse_args()


def main() -> int:
    """Run the benchmark; the status is 1 if a renderer failed or nothing could run."""
    arguments = parse_arguments()
    compile_package()
    runs: dict[str, Results] = {}
    for name in arguments.workloads:
        try:
            workload = WORKLOADS[name](arguments.data)
        except FileNotFoundError as error:
            print(f"{name}: skipped, as {error} is missing (see --data)", file=sys.stderr)
            continue
        print(f"{name} ...", file=sys.stderr)
        runs[name] = launch.run([Job(each, workload, arguments.seconds) for each in arguments.renderers])
        if arguments.pictures:
            report.save_pictures(name, runs[name], arguments.pictures)
    if runs:
        print(report.tables(runs))
    return int(not runs or any("failed" in results.values() for results in runs.values()))


if __name__ == "__main__":
    sys.exit(main())
