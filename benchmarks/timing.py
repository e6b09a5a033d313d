"""How every benchmark turns a callable into a time."""

import statistics
import time
from collections.abc import Callable

WARM_UP_CALLS = 2
FEWEST_CALLS = 5
TURNS = 10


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
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
        spent += times[-1]
    return 1000 * statistics.median(times)
