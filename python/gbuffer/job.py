"""A snapshot of a scene with its settings and outputs, ready to be drawn from any camera."""

from collections.abc import Iterable, Sequence
from typing import Literal, TypeAlias

from . import _convert, _core
from ._convert import Array
from .camera import Camera
from .commands import visitor_of
from .frame import Frame, PassTiming
from .scene import Scene
from .settings import CoreSettings

Outputs: TypeAlias = Literal["all"] | str | Iterable[str]
View: TypeAlias = tuple[Camera, dict[str, Array]]  # with the arrays to fill, in the order of the layout


def _names(outputs: Outputs) -> tuple[str, ...] | None:
    if isinstance(outputs, str):
        return None if outputs == "all" else (outputs,)
    names = tuple(outputs) if isinstance(outputs, Iterable) else (outputs,)
    if not all(isinstance(name, str) for name in names):
        raise TypeError(f'outputs must be "all", a name, or a sequence of names, not {outputs!r}')
    if not names:
        raise ValueError('outputs is empty; name at least one buffer, or pass "all"')
    return names


class Job:
    def __init__(self, scene: Scene, outputs: Outputs, settings: CoreSettings) -> None:
        self._handle = _core.make_job(_convert.instance(scene, Scene, "scene"), settings, _names(outputs))
        self.visit = visitor_of(settings.commands or ())

    def layout(self, camera: Camera) -> list[tuple[str, tuple[int, ...], str]]:
        """Each output's name, shape and dtype."""
        return _core.job_outputs(self._handle, _convert.instance(camera, Camera, "camera"))

    def render(self, renderer: "_core.RendererHandle", camera: Camera) -> Frame:
        arrays = _core.new_outputs(self._handle, _convert.instance(camera, Camera, "camera"))
        return self.render_some(renderer, [(camera, arrays)])[0]

    def render_some(self, renderer: "_core.RendererHandle", views: Sequence[View]) -> list[Frame]:
        """Draws as many of the first views as the core takes at once: just one if it is profiled."""
        passes: list[PassTiming] = []

        def timed(name: str, milliseconds: float, reads: str, writes: str) -> None:
            passes.append(PassTiming(name, milliseconds, tuple(reads.split()), tuple(writes.split())))

        pairs = tuple((camera, tuple(arrays.values())) for camera, arrays in views)
        facts = _core.render_some(renderer, self._handle, pairs, self.visit, timed)
        return [
            Frame(arrays, camera._with(near=near, far=far), scale, passes)
            for (camera, arrays), (near, far, scale) in zip(views, facts, strict=False)
        ]
