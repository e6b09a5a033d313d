"""`python -m benchmarks.features [pattern]`: time the registered cases and check their targets."""

import argparse
import re
import sys
from collections.abc import Iterable, Iterator

from benchmarks.features import CASES, TARGETS, Size, Target, discover
from benchmarks.features.common import Orbit
from benchmarks.features.entry_points import ENTRY_POINTS
from benchmarks.markdown import number, table
from benchmarks.timing import medians_in_turns

# For each case and size: its own time, and those of the cases that its targets compare it with.
Times = dict[tuple[str, Size], dict[str, float]]


def measure(names: Iterable[str], targets: list[Target], seconds: float) -> Times:
    """Time the named cases, each in turns with whatever its targets compare it with."""
    times: Times = {}
    for name in names:
        print(f"{name} ...", file=sys.stderr)
        group = [name, *(other for target in targets if target.name == name for other in target.factors)]
        for size in CASES[name].sizes:
            times[name, size] = medians_in_turns({each: CASES[each].set_up(size) for each in group}, seconds)
    return times


def time_table(times: Times) -> str:
    """One row per case and one column per size."""
    sizes = sorted({size for _, size in times})
    rows = [
        [name, *(number(times[name, size][name]) if (name, size) in times else "" for size in sizes)]
        for name in dict.fromkeys(name for name, _ in times)
    ]
    return table(["Case (median ms)", *map(str, sizes)], rows)


def target_rows(target: Target, times: Times) -> Iterator[list[str]]:
    """The verdict on one target at each of its case's sizes."""
    for size in CASES[target.name].sizes:
        group = times[target.name, size]
        terms = [f"{factor:g} x {other} ({number(group[other])})" for other, factor in target.factors.items()]
        rule = " + ".join(terms + [f"{target.ms:g} ms"] * bool(target.ms))
        taken = group[target.name]
        budget = target.ms + sum(factor * group[other] for other, factor in target.factors.items())
        yield [target.name, str(size), rule, number(taken), number(budget), "met" if taken <= budget else "MISSED"]


def entry_point_rows(times: Times, seconds: float) -> Iterator[list[str]]:
    """Milliseconds a view by each entry point, for those of the timed cases that are views of an unchanging scene."""
    for name, size in times:
        if isinstance(orbit := CASES[name].set_up(size), Orbit):
            print(f"{name} at {size}, by each entry point ...", file=sys.stderr)
            calls = {way: entry_point(orbit) for way, entry_point in ENTRY_POINTS.items()}
            ms = medians_in_turns({way: run for way, (run, _) in calls.items()}, seconds)
            yield [name, str(size), *(number(ms[way] / views) for way, (_, views) in calls.items())]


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
        print("\n" + table(["Case (median ms a view)", "Size", *ENTRY_POINTS], rows))


if __name__ == "__main__":
    main()
