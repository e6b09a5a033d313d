"""The ways to ask for the same views. Each gives what is to be timed, and how many views that renders."""

from collections import deque
from collections.abc import Callable
from tempfile import TemporaryDirectory

import gbuffer as gb
from benchmarks.features import Run
from benchmarks.features.common import Orbit

MOST_PIXELS = 9_000_000  # in one call, so that a batch of every output stays near 2 GB


def _some_cameras(orbit: Orbit) -> list[gb.Camera]:
    pixels = sum(camera.width * camera.height for camera in orbit.cameras)
    return orbit.cameras[:: 1 + pixels // MOST_PIXELS]


def _renderer(orbit: Orbit) -> tuple[Run, int]:
    renderer = gb.Renderer()
    return lambda: renderer.render(orbit.scene, next(orbit.poses), **orbit.settings), 1


def _batch(orbit: Orbit) -> tuple[Run, int]:
    cameras = _some_cameras(orbit)
    return lambda: gb.render_batch(orbit.scene, cameras, **orbit.settings), len(cameras)


def _stream(orbit: Orbit) -> tuple[Run, int]:
    cameras = _some_cameras(orbit)
    return lambda: deque(gb.render_stream(orbit.scene, cameras, **orbit.settings), maxlen=0), len(cameras)


def _dataset(orbit: Orbit) -> tuple[Run, int]:
    """Each call opens a renderer of its own, so its start is shared among these few views."""
    cameras, folder = _some_cameras(orbit), TemporaryDirectory()
    return lambda: gb.render_dataset(orbit.scene, cameras, folder.name, overwrite=True, **orbit.settings), len(cameras)


ENTRY_POINTS: dict[str, Callable[[Orbit], tuple[Run, int]]] = {
    "gb.render": lambda orbit: (orbit, 1),
    "Renderer.render": _renderer,
    "render_batch": _batch,
    "render_stream": _stream,
    "render_dataset": _dataset,
}
