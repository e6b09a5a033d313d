"""The result of a render."""

import io
import os
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from ._convert import Array
from .camera import Camera

if TYPE_CHECKING:
    from PIL.Image import Image


class PassTiming(NamedTuple):
    """One step of a frame with `profile=True`: its `name`, `milliseconds`, and buffers it `reads` and `writes`."""

    name: str
    milliseconds: float
    reads: tuple[str, ...]
    writes: tuple[str, ...]


class ArraysByName(ABC):
    """The look-up that frames and batches share: outputs as keys and attributes, with advice for a missing one."""

    _holder: ClassVar[str]

    @property
    @abstractmethod
    def _outputs(self) -> Mapping[str, Array]:
        """Each output's array, by name."""

    def _named(self, name: str, error: type[Exception] = KeyError) -> Array:
        if name in self._outputs:
            return self._outputs[name]
        near_misses = get_close_matches(str(name), self._outputs, n=1, cutoff=0.85)
        guess = "".join(f"did you mean {match!r}? If not, " for match in near_misses)
        raise error(
            f"this {self._holder} has no {name!r}, only {', '.join(self._outputs)}; "
            f'{guess}ask for it with outputs=({name!r}, ...) or outputs="all"'
        )

    def __getattr__(self, name: str) -> Array:
        if name.startswith("_"):
            raise AttributeError(name)
        return self._named(name, AttributeError)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._outputs]


class Frame(ArraysByName, Mapping[str, Array]):
    """A read-only mapping from output name to array, with attribute access. The arrays are the caller's own.

    They are (H, W) or (H, W, channels) with row 0 on top, float32 unless stated, and 0 where empty unless stated.

    Outputs:
        color: 3, uint8 sRGB, over the background. hdr: 3, the linear radiance behind it.
        alpha: coverage. mask: bool, whether something is there.
        depth, distance: along the view axis and along the pixel's ray, in scene units.
        position, local_position: 3, in the world and in the geometry's own coordinates; NaN where empty.
        normal, view_normal, opencv_normal: 3, the unit shading normal in world, view and OpenCV axes.
        face_normal: 3, the unit geometric normal in the world.
        albedo, specular, emission: 3, linear. roughness, occlusion: the material's, from 0 to 1.
        object_id: int32, `node.id`. triangle_id: int32, the row of `faces`; -1 where empty.
        barycentric: 3. uv: 2, from the top left. flow: 2, (dx, dy) in pixels; it needs `flow_to`.
        march_steps: int32, the steps that an SDF took.
        rt0, rt1, rt2, rt3: 4, the G-buffer. raw_depth: reversed-Z. stencil: uint8. depth_normals: 4, uint8.
        shadow, ambient_occlusion: 1 is open, and 1 where empty; the second needs `ssao`.
        reflection: 4, radiance and confidence. reflection_hit: 2, column and row, or NaN. Both need `ssr`.
        indirect_specular: 3, the term that SSR replaces.

    Attributes:
        camera: the camera, with the near and far planes that were used.
        depth_scale: what `depth_normals` divides depth by.
        passes: with `profile=True`, each step's name, time and buffers.
    """

    _holder = "frame"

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

    @property
    def _outputs(self) -> Mapping[str, Array]:
        return self._buffers

    def __getitem__(self, name: str) -> Array:
        return self._named(name)

    def __setattr__(self, name: str, value: object) -> None:
        # `frame.depth *= 2` edits the array in place and then assigns it back.
        if self._buffers.get(name, self) is not value:
            raise AttributeError("a frame is read-only; its arrays can be edited in place")

    def __iter__(self) -> Iterator[str]:
        return iter(self._buffers)

    def __len__(self) -> int:
        return len(self._buffers)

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

    def save(
        self, folder: str | os.PathLike[str], *, format: str = "npz", overwrite: bool = False, sheet: bool = True
    ) -> list[Path]:
        """Writes every buffer and the camera without loss, and returns the files. `gb.load_frame` reads them back.

        Args:
            format: for buffers that PNG cannot hold: "npz" (compressed), "npy" (fastest) or "exr".
            overwrite: replace the frame in the folder. Without it, FileExistsError is raised and nothing is written.
            sheet: also write sheet.png, a labelled picture of the buffers.
        """
        from .storage import save_frame

        return save_frame(self, folder, format=format, overwrite=overwrite, sheet=sheet)
