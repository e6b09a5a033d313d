"""How every benchmark turns a callable into a time."""

import statistics
import time
from collections.abc import Callable

WARM_UP_CALLS = 2
FEWEST_CALLS = 5


def median_ms(run: Callable[[], object], seconds: float, *, multiple_of: int = 1) -> float:
    """Median milliseconds of `run()`, called for about `seconds` once shaders are compiled and data uploaded.

    The number of calls is a multiple of `multiple_of`, so that a cycle of camera poses is always timed whole.
    """
    for _ in range(WARM_UP_CALLS):
        run()
    times: list[float] = []
    deadline = time.perf_counter() + seconds
    while len(times) < FEWEST_CALLS or len(times) % multiple_of or time.perf_counter() < deadline:
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)
