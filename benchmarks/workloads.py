"""The workloads, each a function of the folder that holds the models."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.data import BOTTLE, BUNNY, DUCK, GEARBOX, HELMET, LAMP, SPHERES, SPONZA, TRAY, TRUCK
from benchmarks.description import Lamp, Part, View, Workload, orbit_views, scattered_lamps
from benchmarks.models import balls, box, floor, model

THREE_LAMPS = [
    Lamp((2.5, 2.5, 2.0), (1.0, 0.8, 0.6), 6.0),
    Lamp((-2.5, 2.0, 1.5), (0.5, 0.7, 1.0), 6.0),
    Lamp((0.0, 2.5, -3.0), (1.0, 1.0, 1.0), 6.0),
]


def on_floor(parts: list[Part], **options: Any) -> Workload:
    """The usual set-up: the parts on a floor, under the sun and three lamps, seen from an orbit."""
    return Workload([floor(), *parts], THREE_LAMPS, **options)


def interior(data: Path) -> Workload:
    """A walk along the nave of Sponza, scaled to 30 units long."""
    views = [View((x, 2.7, 0.3), (x + 5, 3.2, 0.0)) for x in np.linspace(-10, 4, 8).tolist()]
    lamps = [Lamp((x, 4.0, 0.0), (1.0, 0.9, 0.75), 20.0) for x in (-6.0, 1.0, 8.0)]
    return Workload(model(data / SPONZA, width=30), lamps, views, width=1280, height=720, shadow=True)


WORKLOADS: dict[str, Callable[[Path], Workload]] = {
    "object": lambda data: on_floor(model(data / BUNNY)),
    "object-1080p": lambda data: on_floor(model(data / BUNNY), width=1920, height=1080),
    "object-shadow": lambda data: on_floor(model(data / BUNNY), shadow=True),
    "interior": interior,
    "dense": lambda data: on_floor(model(data / BUNNY, subdivisions=2)),
    "dense-two-sided": lambda data: on_floor(model(data / BUNNY, subdivisions=2), double_sided=True),
    "crowd": lambda _: on_floor(balls(2000)),
    "crowd-moving": lambda _: on_floor(balls(2000), moving=True),
    "lights": lambda data: Workload([floor(), *model(data / BUNNY)], scattered_lamps(64), width=1280, height=720),
    "views": lambda data: on_floor(
        model(data / BUNNY), views=orbit_views(32), views_per_call=16, width=128, height=128
    ),
    "labels": lambda data: on_floor(model(data / BUNNY) + balls(200), labels=True),
    "helmet": lambda data: on_floor(model(data / HELMET), width=1280, height=720),
    "truck": lambda data: on_floor(model(data / TRUCK, width=3), width=1280, height=720, shadow=True),
    "spheres": lambda data: on_floor(model(data / SPHERES)),
    "gearbox": lambda data: on_floor(model(data / GEARBOX), width=320, height=240),
    "bottle": lambda data: on_floor(model(data / BOTTLE), width=800, height=600, shadow=True),
    "duck": lambda data: on_floor(model(data / DUCK), width=256, height=256),
    "lamp": lambda data: on_floor(model(data / LAMP), width=1024, height=1024),
    "tray": lambda data: on_floor(model(data / TRAY)),
    "first-image": lambda _: on_floor([box()], from_launch=True),
}
