"""The kernel's half of the viewer. The browser's half is widget.js."""

import io
import math
from pathlib import Path
from typing import TYPE_CHECKING, Any

import anywidget
import traitlets
from numpy.typing import ArrayLike
from PIL import Image

from .. import _convert
from ..camera import Camera
from ..default_renderer import render
from ..display import colorize
from ..frame import Frame
from ..scene import Scene
from ..settings import Settings
from .controls import Controls
from .readout import readout

if TYPE_CHECKING:
    from typing_extensions import Unpack

DRAFT_DIVISOR = 2
FULL_SIZE_SETTINGS = ("background", "flow_to")  # these can hold an image or a camera of the frame's size


class _BufferName(traitlets.Unicode):  # type: ignore[type-arg]
    """Raises TypeError, as every other argument does, in place of its base's TraitError."""

    def validate(self, _viewer: object, value: object) -> str:
        return _convert.instance(value, str, "buffer")


class Viewer(anywidget.AnyWidget):
    """A live view of a scene: drag to orbit, shift-drag to pan, scroll to zoom, and point to read every buffer.

    `camera` is the first view and sets the size; by default it frames the scene. `up` is the axis to orbit about.
    `settings` are those of `gb.render`.

    Attributes:
        scene, settings: what is drawn, and how. Call `refresh` after changing them.
        buffer: the name of the output on show.
        frame: every output of the last view that came to rest.
    """

    _esm = Path(__file__).with_name("widget.js").read_text(encoding="utf-8")

    buffer = _BufferName("color").tag(sync=True)
    _names = traitlets.List(traitlets.Unicode()).tag(sync=True)
    _size = traitlets.List(traitlets.Int()).tag(sync=True)
    _picture = traitlets.Bytes().tag(sync=True)
    _legend = traitlets.Unicode().tag(sync=True)

    frame: Frame

    def __init__(
        self,
        scene: Scene,
        camera: Camera | None = None,
        *,
        buffer: str = "color",
        up: ArrayLike = (0, 1, 0),
        **settings: "Unpack[Settings]",
    ) -> None:
        super().__init__()
        self.scene, self.settings, self._up = _convert.instance(scene, Scene, "scene"), settings, up
        self.camera = Camera.framing(scene, up=up) if camera is None else camera
        self.buffer = buffer
        self.on_msg(self._answer)

    @property
    def camera(self) -> Camera:
        """The present view, ready for `gb.render`. Assign one to go there."""
        return self._controls.camera

    @camera.setter
    def camera(self, camera: Camera) -> None:
        self._controls = Controls(_convert.instance(camera, Camera, "camera"), self.scene.bounds, self._up)
        self.refresh()

    def refresh(self) -> None:
        """Draws the scene again, as it is now."""
        self.frame = render(self.scene, self.camera, "all", **self.settings)
        with self.hold_sync():
            self._names, self._size = list(self.frame), [self.camera.width, self.camera.height]
            if self.buffer not in self.frame:
                self.buffer = "color"
            self._show(self.frame, "png", compress_level=1)

    def _draft(self) -> None:
        divisor = 1 if any(name in self.settings for name in FULL_SIZE_SETTINGS) else DRAFT_DIVISOR
        width, height = (math.ceil(side / divisor) for side in (self.camera.width, self.camera.height))
        frame = render(self.scene, self.camera.resized(width=width, height=height), self.buffer, **self.settings)
        self._show(frame, "jpeg", quality=85)

    def _show(self, frame: Frame, format: str, **options: int) -> None:
        picture, file = colorize(self.buffer, frame[self.buffer]), io.BytesIO()
        Image.fromarray(picture.pixels).save(file, format, **options)
        with self.hold_sync():
            self._picture, self._legend = file.getvalue(), picture.legend

    @traitlets.validate("buffer")
    def _check_buffer(self, proposal: Any) -> Any:
        if proposal.value not in self.frame:
            raise ValueError(f"buffer must be one of {', '.join(self.frame)}, not {proposal.value!r}")
        return proposal.value

    @traitlets.observe("buffer")
    def _switch(self, _change: Any) -> None:
        self._show(self.frame, "png", compress_level=1)

    def _follow(self, gesture: dict[str, Any]) -> list[tuple[str, str]]:
        """Applies all that the mouse did since the last answer, and returns the rows to show."""
        for name, move in (("turn", self._controls.turn), ("pan", self._controls.pan), ("zoom", self._controls.zoom)):
            if name in gesture:
                move(*gesture[name])
        if gesture.get("draw") == "draft":
            self._draft()
            return []
        if gesture.get("draw") == "full":
            self.refresh()
        return readout(self.frame, *gesture["cursor"]) if "cursor" in gesture else []

    def _answer(self, _widget: object, gesture: dict[str, Any], _buffers: object) -> None:
        try:
            rows = self._follow(gesture)
        except Exception as error:  # no cell is running to show it, and the browser waits for an answer
            rows = [(type(error).__name__, str(error))]
        self.send({"rows": rows})

    def __repr__(self) -> str:
        return f"Viewer({self.camera.width}×{self.camera.height}: {self.buffer})"
