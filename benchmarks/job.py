"""What passes between the benchmark and the process that times one renderer."""

from dataclasses import dataclass

from benchmarks.adapters import Images
from benchmarks.description import Workload


@dataclass(frozen=True)
class Job:
    """Time `renderer` on `workload` for about `seconds`."""

    renderer: str
    workload: Workload
    seconds: float


@dataclass(frozen=True)
class Measurement:
    """A median time, the process's peak resident memory, and the first view's images."""

    ms: float
    megabytes: float
    images: Images


Results = dict[str, Measurement | str]  # by renderer; a string says why there is no figure
