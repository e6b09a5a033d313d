"""`python -m benchmarks.features [pattern]`: time the registered cases and check their targets."""

import argparse
import re
import sys
from collections.abc import Iterable, Iterator

from benchmarks.features import CASES, TARGETS, Size, Target, discover
from benchmarks.features.common import Orbit
from benchmarks.features.entry_points import ENTRY_POINTS
from benchmarks.markdown import number, table
from benchmarks.timing import median_ms

Times = dict[tuple[str, Size], float]


def measure(names: Iterable[str], targets: list[Target], seconds: float) -> Times:
    """Time the named cases, and whatever their targets compare them with, at the named cases' sizes."""
    times: Times = {}
    for name in names:
        print(f"{name} ...", file=sys.stderr)
        baselines = [other for target in targets if target.name == name for other in target.factors]
        for size in CASES[name].sizes:
            for each in [*baselines, name]:
                if (each, size) not in times:
                    times[each, size] = median_ms(CASES[each].set_up(size), seconds)
    return times


def time_table(times: Times) -> str:
    """One row per case and one column per size."""
    sizes = sorted({size for _, size in times})
    names = dict.fromkeys(name for name, _ in times)
    rows = [[name, *(number(times[name, size]) if (name, size) in times else "" for size in sizes)] for name in names]
    return table(["Case (median ms)", *map(str, sizes)], rows)


def target_rows(target: Target, times: Times) -> Iterator[list[str]]:
    """The verdict on one target at each of its case's sizes."""
    terms = [f"{factor:g} x {other}" for other, factor in target.factors.items()]
    rule = " + ".join(terms + [f"{target.ms:g} ms"] * bool(target.ms))
    for size in CASES[target.name].sizes:
        taken = times[target.name, size]
        budget = target.ms + sum(factor * times[other, size] for other, factor in target.factors.items())
        yield [target.name, str(size), rule, number(taken), number(budget), "met" if taken <= budget else "MISSED"]


def entry_point_rows(times: Times, seconds: float) -> Iterator[list[str]]:
    """Milliseconds a view by each entry point, for those of the timed cases that are views of an unchanging scene."""
    for (name, size), ms in times.items():
        if isinstance(orbit := CASES[name].set_up(size), Orbit):
            print(f"{name} at {size}, by each entry point ...", file=sys.stderr)
            runs = (entry_point(orbit) for entry_point in ENTRY_POINTS.values())
            yield [name, str(size), number(ms), *(number(median_ms(run, seconds) / views) for run, views in runs)]


def main() -> None:
    """Print the times of the cases that match the pattern, then their targets."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks.features", description=main.__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="a regular expression sought in the cases' names")
    parser.add_argument("--seconds", type=float, default=0.5, help="how long to time each case at each size")
    parser.add_argument("--entry-points", action="store_true", help=f"also time each by {', '.join(ENTRY_POINTS)}")
    arguments = parser.parse_args()
    discover()
    names = [name for name in CASES if re.search(arguments.pattern, name)]
    if not names:
        parser.error(f"no case matches {arguments.pattern!r}; the cases are: {', '.join(CASES)}")
    targets = [target for target in TARGETS if target.name in names]
    times = measure(names, targets, arguments.seconds)
    print(time_table(times))
    if targets:
        rows = [row for target in targets for row in target_rows(target, times)]
        print("\n" + table(["Target", "Size", "At most", "ms", "Budget, ms", "Verdict"], rows))
    if arguments.entry_points:
        rows = list(entry_point_rows(times, arguments.seconds))
        print("\n" + table(["Case (median ms a view)", "Size", "gb.render", *ENTRY_POINTS], rows))


if __name__ == "__main__":
    main()
