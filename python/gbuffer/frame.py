"""The result of a render."""

import io
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ._convert import Array
from .camera import Camera

if TYPE_CHECKING:
    from PIL.Image import Image


class PassTiming(NamedTuple):
    """One step of a frame that was rendered with `profile=True`."""

    name: str
    milliseconds: float
    reads: tuple[str, ...]
    writes: tuple[str, ...]


class Frame(Mapping[str, Array]):
    """A read-only mapping from output name to array, with attribute access. The arrays are the caller's own.

    Attributes:
        camera: the camera, with the near and far planes that were used.
        depth_scale: what `depth_normals` divides depth by.
        passes: with `profile=True`, each step's name, time and buffers.
    """

    def __init__(
        self,
        buffers: Mapping[str, Array],
        camera: Camera,
        depth_scale: float | None = None,
        passes: Sequence[PassTiming] = (),
    ) -> None:
        self.__dict__.update(_buffers=dict(buffers), camera=camera, depth_scale=depth_scale, passes=tuple(passes))

    _buffers: dict[str, Array]
    camera: Camera
    depth_scale: float | None
    passes: tuple[PassTiming, ...]

    def _advice(self, name: object) -> str:
        mend = f'ask for it with outputs=({name!r}, ...) or outputs="all"'
        return f"this frame has no {name!r}, only {', '.join(self)}; {mend}"

    def __getitem__(self, name: str) -> Array:
        if name not in self._buffers:
            raise KeyError(self._advice(name))
        return self._buffers[name]

    def __getattr__(self, name: str) -> Array:
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in self._buffers:
            raise AttributeError(self._advice(name))
        return self._buffers[name]

    def __setattr__(self, name: str, value: object) -> None:
        # `frame.depth *= 2` edits the array in place and then assigns it back.
        if self._buffers.get(name, self) is not value:
            raise AttributeError("a frame is read-only; its arrays can be edited in place")

    def __iter__(self) -> Iterator[str]:
        return iter(self._buffers)

    def __len__(self) -> int:
        return len(self._buffers)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]

    __eq__ = object.__eq__  # a mapping's own would compare arrays with ==
    __hash__ = object.__hash__

    def __repr__(self) -> str:
        return f"Frame({self.camera.width}×{self.camera.height}: {', '.join(self)})"

    def sheet(self) -> "Image":
        """A labelled picture of every buffer, as Jupyter shows it."""
        from .display import sheet

        return sheet(self)

    def _repr_png_(self) -> bytes:
        stream = io.BytesIO()
        self.sheet().save(stream, "png", compress_level=1)
        return stream.getvalue()

    def _repr_html_(self) -> str:
        from .display import html

        return html(self)

    def save(self, folder: str | os.PathLike[str], **options: Any) -> list[Path]:
        """Writes every buffer without loss, with the camera and a sheet; `gb.load_frame` reads them back.

        Options: `format` ("npz" or "exr") and `overwrite`. Returns the files.
        """
        from .storage import save_frame

        return save_frame(self, folder, **options)
