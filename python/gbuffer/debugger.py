"""The frame debugger: every step of a frame, and the buffers as they stood after it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np

from . import _core
from ._convert import Array
from .camera import Camera
from .frame import Frame
from .job import Job
from .scene import Scene
from .settings import CoreSettings

_CAPTURE_TOKEN = -1
_MOST_PICTURES_OPEN = 4


@dataclass(frozen=True, eq=False)
class Step:
    """A pass or a command.

    Attributes:
        name: a pass's own, or a command's event, operation and targets.
        milliseconds: on the device, waited for.
        reads, writes: the stored buffers that it used.
        changed: the outputs and textures that differ from before it.
        buffers: every output and texture that existed after it. Steps share the arrays that stayed the same.
    """

    name: str
    milliseconds: float
    reads: tuple[str, ...]
    writes: tuple[str, ...]
    changed: tuple[str, ...]
    buffers: Frame

    def _repr_html_(self) -> str:
        from .display import html

        uses = escape(f"reads {', '.join(self.reads) or 'nothing'}; writes {', '.join(self.writes) or 'nothing'}")
        pictures = html({name: self.buffers[name] for name in self.changed})
        return f'<div style="font:12px sans-serif;opacity:0.6;margin:4px 0">{uses}</div>{pictures}'


class Capture:
    """The steps of one frame, by position or by name: `capture["lighting"].buffers.hdr`. It shows itself in Jupyter.

    Attributes:
        steps: in the order in which they ran.
        frame: the finished frame, with every output.
    """

    def __init__(self, steps: Sequence[Step], frame: Frame) -> None:
        self.steps, self.frame = tuple(steps), frame

    def __getitem__(self, key: int | str) -> Step:
        """Of several steps with one name, the last."""
        if not isinstance(key, str):
            return self.steps[key]
        by_name = {step.name: step for step in self.steps}
        if key not in by_name:
            raise KeyError(f"no step is called {key!r}; the steps are {', '.join(map(repr, by_name))}")
        return by_name[key]

    def __iter__(self) -> Iterator[Step]:
        return iter(self.steps)

    def __len__(self) -> int:
        return len(self.steps)

    def __repr__(self) -> str:
        room = max((len(step.name) for step in self), default=0)
        return "\n".join(f"{step.name:{room}} {step.milliseconds:8.2f} ms  {' '.join(step.writes)}" for step in self)

    def _repr_html_(self) -> str:
        slowest = max((step.milliseconds for step in self), default=0) or 1
        return "".join(_row(step, step.milliseconds / slowest) for step in self)


def _row(step: Step, share: float) -> str:
    bar = f"background:linear-gradient(to right,#4c8bf566 {share:.1%},transparent 0)"
    return (
        f"<details{' open' * (0 < len(step.changed) <= _MOST_PICTURES_OPEN)}>"
        f'<summary style="display:list-item;font:13px sans-serif;margin:2px 0;padding:3px;cursor:pointer;{bar}">'
        f"<b>{escape(step.name)}</b> {step.milliseconds:.2f} ms</summary>{step._repr_html_()}</details>"
    )


def _differs(before: Array | None, after: Array) -> bool:
    return before is None or not np.array_equal(before, after, equal_nan=True)


def capture_on(renderer: "_core.RendererHandle", scene: Scene, camera: Camera, settings: Mapping[str, Any]) -> Capture:
    """`Renderer.capture`."""
    core_settings = CoreSettings({**settings, "profile": True})
    core_settings._write({"capture": True})
    job = Job(scene, "all", core_settings)
    edit = job.visit
    if edit is None:
        job.render(renderer, camera)  # so that the times leave out compiling; a user's function must not run twice
    current: dict[str, Array] = {}
    states: list[tuple[tuple[str, ...], dict[str, Array]]] = []

    def visit(token: int, step: str, arrays: dict[str, Array]) -> None:
        if edit and token != _CAPTURE_TOKEN:
            edit(token, step, arrays)
            return
        changed = {name: array for name, array in arrays.items() if _differs(current.get(name), array)}
        current.update(changed)
        states.append((tuple(changed), dict(current)))

    job.visit = visit
    frame = job.render(renderer, camera)
    steps = [
        Step(*timing, changed, Frame(buffers, frame.camera, frame.depth_scale))
        for timing, (changed, buffers) in zip(frame.passes, states, strict=True)
    ]
    return Capture(steps, frame)
