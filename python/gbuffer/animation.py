"""Keyframes. The core evaluates them at each render's `time`."""

from typing import Literal

from numpy.typing import ArrayLike

from . import _convert
from ._convert import Array
from ._part import Field, Part


class Track(Part):
    """Keys for one part of a node's pose. Before the first key and after the last, it holds still.

    Args:
        animation: it plays when `scene.animation` is this name.
        path: what it replaces: a part of the node's transform, or its morph weights.
        times: (K,) in seconds, in order.
        values: (K, C): vectors, (x, y, z, w) quaternions or weights. For "cubic", (3K, C): each key's in-tangent,
            value and out-tangent.
        interpolation: as in glTF.
    """

    _kind = "track"
    animation = Field[str]()
    path = Field[str]()
    times = Field[Array](_convert.array)
    values = Field[Array](_convert.array)
    interpolation = Field[str]()

    def __init__(
        self,
        *,
        animation: str,
        path: Literal["translation", "rotation", "scale", "weights"],
        times: ArrayLike,
        values: ArrayLike,
        interpolation: Literal["linear", "step", "cubic"] = "linear",
    ) -> None:
        self._initialise(locals())

    def __repr__(self) -> str:
        return self._describe("animation", "path", "interpolation")
