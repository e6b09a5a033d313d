"""A registry of timed cases, one module per topic. Every module in this folder is found and imported.

A case is a function that takes a `Size`, does its set-up, and returns what is to be timed:

    from benchmarks.features import Run, Size, case, target
    from benchmarks.features.common import orbit, still_life

    @case("effects/ssao")
    def ssao(size: Size) -> Run:
        return orbit(still_life(), size, ssao=True)

    target("effects/ssao", at_most={"core/color and depth": 2.5})
"""

import importlib
import pkgutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Size(NamedTuple):
    """An image size in pixels."""

    width: int
    height: int

    def __str__(self) -> str:
        return f"{self.width}x{self.height}"


SMALL, LARGE = Size(320, 240), Size(1920, 1080)

Run = Callable[[], object]
SetUp = Callable[[Size], Run]


@dataclass(frozen=True)
class Case:
    """Something to time, at each of `sizes`."""

    set_up: SetUp
    sizes: Sequence[Size]


@dataclass(frozen=True)
class Target:
    """A case's budget: the sum of other cases' times at the same size, each by its factor, plus `ms`."""

    name: str
    factors: Mapping[str, float]
    ms: float


CASES: dict[str, Case] = {}
TARGETS: list[Target] = []


def case(name: str, *, size: Size | None = None) -> Callable[[SetUp], SetUp]:
    """Register a set-up function as "topic/name", to be timed at `size`, or else at SMALL and LARGE."""

    def register(set_up: SetUp) -> SetUp:
        if name in CASES:
            raise ValueError(f"two benchmark cases are named {name!r}")
        CASES[name] = Case(set_up, (size,) if size else (SMALL, LARGE))
        return set_up

    return register


def target(name: str, *, at_most: Mapping[str, float] | None = None, ms: float = 0.0) -> None:
    """Declare that case `name` should take at most `sum(factor * time of other case) + ms` milliseconds."""
    TARGETS.append(Target(name, at_most or {}, ms))


def discover() -> None:
    """Import every module of this package, which fills CASES and TARGETS."""
    for module in pkgutil.iter_modules(__path__):
        if module.name != "__main__":
            importlib.import_module(f"{__name__}.{module.name}")
