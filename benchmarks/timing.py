"""How every benchmark turns a callable into a time."""

import statistics
import time
from collections.abc import Callable, Mapping

WARM_UP_CALLS = 2
FEWEST_CALLS = 5
TURNS = 10


def _seconds_for(run: Callable[[], object]) -> float:
    start = time.perf_counter()
    run()
    return time.perf_counter() - start


def median_ms(
    run: Callable[[], object], seconds: float, *, multiple_of: int = 1, give_way: Callable[[], object] = lambda: None
) -> float:
    """Median milliseconds of `run()`, called for about `seconds` once shaders are compiled and data uploaded.

    The number of calls is a multiple of `multiple_of`, so that a cycle of camera poses is always timed whole.
    `give_way` is called before each of about `TURNS` equal shares of the time.
    """
    for _ in range(WARM_UP_CALLS):
        run()
    times: list[float] = []
    spent = turn_end = 0.0
    while len(times) < FEWEST_CALLS or len(times) % multiple_of or spent < seconds:
        if spent >= turn_end:
            give_way()
            turn_end = spent + seconds / TURNS
        times.append(_seconds_for(run))
        spent += times[-1]
    return 1000 * statistics.median(times)


def medians_in_turns(runs: Mapping[str, Callable[[], object]], seconds: float) -> dict[str, float]:
    """Median milliseconds of each. They take turns, so that all meet the same drift in the machine's speed."""
    if len(runs) == 1:
        return {name: median_ms(run, seconds) for name, run in runs.items()}
    times: dict[str, list[float]] = {name: [] for name in runs}
    for _ in range(FEWEST_CALLS):
        for name, run in runs.items():
            run()  # the others have had the caches and the renderer's images
            spent = 0.0
            while spent <= seconds / FEWEST_CALLS:
                times[name].append(_seconds_for(run))
                spent += times[name][-1]
    return {name: 1000 * statistics.median(each) for name, each in times.items()}
