"""Many views of one snapshot, in stacked arrays."""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeAlias, overload

import numpy as np

from . import _convert, _core
from ._convert import Array
from ._describe import counted
from .camera import Camera
from .frame import ArraysByName, Frame
from .job import Job

MAX_VIEWS = 100_000
MAX_BYTES = 8 << 30
_VIEWS_OFFERED = 32


class Frames(ArraysByName, Sequence[Frame]):
    """The frames of a batch. `frames[i]` is a Frame; `frames.depth` or `frames["depth"]` is (N, H, W).

    Each Frame's arrays are views of the stacked ones.

    Attributes:
        arrays: each output's name and (N, ...) array.
    """

    _holder = "batch"

    def __init__(self, arrays: Mapping[str, Array], frames: Iterable[Frame]) -> None:
        self.arrays = dict(arrays)
        self._frames = tuple(frames)

    @property
    def _outputs(self) -> dict[str, Array]:
        return self.arrays

    @overload
    def __getitem__(self, key: int) -> Frame: ...
    @overload
    def __getitem__(self, key: slice) -> "Frames": ...
    @overload
    def __getitem__(self, key: str) -> Array: ...
    def __getitem__(self, key: int | slice | str) -> "Frame | Frames | Array":
        if isinstance(key, slice):
            return Frames({name: array[key] for name, array in self.arrays.items()}, self._frames[key])
        return self._named(key) if isinstance(key, str) else self._frames[key]

    def __len__(self) -> int:
        return len(self._frames)

    def __reduce__(self) -> tuple[object, ...]:
        return _unpickle, (self.arrays, [(frame.camera, frame.depth_scale, frame.passes) for frame in self])

    def __repr__(self) -> str:
        return f"Frames({counted(len(self), 'view')}: {', '.join(self.arrays)})"


Destinations: TypeAlias = Mapping[str, Array] | Frames


def _view(arrays: Mapping[str, Array], index: int) -> dict[str, Array]:
    return {name: array[index] for name, array in arrays.items()}


def _unpickle(arrays: dict[str, Array], facts: list[tuple[Camera, float, tuple[()]]]) -> Frames:
    return Frames(arrays, (Frame(_view(arrays, index), *rest) for index, rest in enumerate(facts)))


def each_camera(cameras: Iterable[Camera]) -> Iterator[Camera]:
    """Checks at once that `cameras` can be iterated, and each one when it is reached."""
    if not isinstance(cameras, Iterable):
        raise TypeError(f"cameras must be a sequence of gb.Camera, not {type(cameras).__name__}")
    return (_convert.instance(camera, Camera, "each of cameras") for camera in cameras)


def _same_sized(cameras: Iterable[Camera]) -> list[Camera]:
    views = list(itertools.islice(each_camera(cameras), MAX_VIEWS + 1))
    if not views:
        raise ValueError("cameras is empty; a batch needs at least one")
    if len(views) > MAX_VIEWS:
        raise ValueError(f"cameras is past the limit of {MAX_VIEWS} views in a batch; use render_stream")
    width, height = views[0].width, views[0].height
    for index, view in enumerate(views):
        if (view.width, view.height) != (width, height):
            raise ValueError(
                f"a batch has one image size, but camera 0 is {width}×{height} and camera {index} is "
                f"{view.width}×{view.height}; render_stream takes mixed sizes"
            )
    return views


def _destination(value: object, name: str, shape: tuple[int, ...], dtype: str) -> Array:
    label = f"out[{name!r}]"
    if not hasattr(value, "__dlpack__"):  # anything else would be copied, and the caller's left empty
        raise TypeError(f"{label} must be a NumPy array or a CPU tensor, not {type(value).__name__}")
    array = value if isinstance(value, np.ndarray) else _convert.numeric(value, label)
    if array.shape != shape or array.dtype != dtype:
        raise ValueError(f"{label} must be {shape} {np.dtype(dtype)}, not {array.shape} {array.dtype}")
    if not (array.flags.c_contiguous and array.flags.writeable and array.flags.aligned):
        raise ValueError(f"{label} must be writable, aligned and C-contiguous")
    return array


def _given(out: Destinations | None, layout: dict[str, tuple[tuple[int, ...], str]]) -> dict[str, Array]:
    named = out.arrays if isinstance(out, Frames) else {} if out is None else out
    if not isinstance(named, Mapping):
        raise TypeError(f'out must map outputs to arrays, as in {{"depth": array}}, not be a {type(out).__name__}')
    for name in named.keys() - layout.keys():
        raise ValueError(f"out has {name!r}, which is not among the outputs ({', '.join(layout)})")
    given = {name: _destination(value, name, *layout[name]) for name, value in named.items()}
    for first, second in itertools.combinations(given, 2):
        if np.may_share_memory(given[first], given[second]):
            raise ValueError(f"out[{first!r}] and out[{second!r}] overlap; each output needs its own memory")
    return given


def draw_batch(
    renderer: "_core.RendererHandle", job: Job, cameras: Iterable[Camera], out: Destinations | None
) -> Frames:
    """The core draws a few views at a time, so Ctrl-C and other threads get their turn in between."""
    views = _same_sized(cameras)
    layout = {name: ((len(views), *shape), dtype) for name, shape, dtype in job.layout(views[0])}
    given = _given(out, layout)
    size = sum(
        math.prod(shape) * np.dtype(kind).itemsize for name, (shape, kind) in layout.items() if name not in given
    )
    if size > MAX_BYTES:
        raise ValueError(
            f"this batch needs {size / 2**30:.1f} GiB, past the limit of {MAX_BYTES >> 30} GiB; "
            "use render_stream, or pass arrays of your own (a np.memmap will do) as out="
        )
    arrays = {name: given[name] if name in given else np.empty(*layout[name]) for name in layout}
    orders = [(view, _view(arrays, index)) for index, view in enumerate(views)]
    frames: list[Frame] = []
    while len(frames) < len(views):
        frames += job.render_some(renderer, orders[len(frames) : len(frames) + _VIEWS_OFFERED])
    return Frames(arrays, frames)
