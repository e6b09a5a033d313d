"""Meshes, points, lines and spheres."""

from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _convert
from ._convert import Array
from ._describe import counted
from ._part import Field, Part
from .material import Material


def _rows(value: object, name: str) -> Array:
    rows = _convert.array(value, name)
    return np.empty((0, 3)) if rows.shape == (0,) else rows


def _attribute() -> Field[Array | None]:
    return Field(_convert.array, optional=True)


def _colors() -> Field[Array | None]:
    return Field(_convert.colors, optional=True)


class Geometry(Part):
    """A shape that a node can show."""

    _is_unlit_by_default: ClassVar[bool] = False

    def _default_material(self) -> Material:
        material = Material.__new__(Material)
        if getattr(self, "colors", None) is not None:
            material.color = 1.0
        if self._is_unlit_by_default:
            material.unlit = True
        return material


class _NormalsField(Field[Array | Literal["smooth"] | None]):
    def encode(self, part: Part, value: Any) -> dict[str, object]:
        if isinstance(value, str) and value != "smooth":
            raise ValueError(f'normals must be None (flat), "smooth" or an (N, 3) array, not {value!r}')
        smooth = isinstance(value, str)
        return {**super().encode(part, None if smooth else value), "smooth": smooth}

    def decode(self, part: Part) -> Any:
        return "smooth" if part._get("smooth") else part._get("normals")


class Mesh(Geometry):
    """Triangles. Every argument is also a property; `update` changes several at once.

    Args:
        vertices: (N, 3) positions. float64 keeps its precision far from the origin.
        faces: (M, 3) indices, counter-clockwise when seen from the front.
        normals: None is flat; "smooth" averages the faces at each position; or (N, 3).
        uvs, uvs2: (N, 2), from the top left of the texture.
        colors: (N, 3) or (N, 4); floats are linear, uint8 is sRGB.
        tangents: (N, 4) as in glTF. Without them, normal maps take their frame from the uvs.
        joints, joint_weights: (N, K) indices into the node's skin, and their weights.
        morph_vertices, morph_normals, morph_tangents: (T, N, 3) offsets, weighted by the node's `morph_weights`.
    """

    _kind = "mesh"
    vertices = Field[Array](_rows)
    faces = Field[Array](_rows)
    normals = _NormalsField(_convert.array, optional=True)
    uvs = _attribute()
    uvs2 = _attribute()
    colors = _colors()
    tangents = _attribute()
    joints = _attribute()
    joint_weights = _attribute()
    morph_vertices = _attribute()
    morph_normals = _attribute()
    morph_tangents = _attribute()

    def __init__(
        self,
        vertices: ArrayLike,
        faces: ArrayLike,
        *,
        normals: ArrayLike | Literal["smooth"] | None = None,
        uvs: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        tangents: ArrayLike | None = None,
        uvs2: ArrayLike | None = None,
        joints: ArrayLike | None = None,
        joint_weights: ArrayLike | None = None,
        morph_vertices: ArrayLike | None = None,
        morph_normals: ArrayLike | None = None,
        morph_tangents: ArrayLike | None = None,
    ) -> None:
        self._initialise(locals())

    def __repr__(self) -> str:
        return f"Mesh({counted(len(self.vertices), 'vertex', 'vertices')}, {counted(len(self.faces), 'face')})"


class Points(Geometry):
    """Squares that face the camera. Without a material they are unlit.

    Args:
        positions: (N, 3).
        colors: (N, 3) or (N, 4); floats are linear, uint8 is sRGB.
        size: in pixels.
    """

    _kind = "points"
    _is_unlit_by_default = True
    positions = Field[Array](_rows)
    colors = _colors()
    size = Field[float]()

    def __init__(self, positions: ArrayLike, *, colors: ArrayLike | None = None, size: float = 1.0) -> None:
        self._initialise(locals())

    def __repr__(self) -> str:
        return f"Points({counted(len(self.positions), 'point')}, size={self.size:g})"


class Lines(Geometry):
    """Line segments. Without a material they are unlit.

    Args:
        segments: (N, 2, 3) end points.
        colors: (N, 3 or 4) for each segment, or (N, 2, 3 or 4) for each end; floats are linear, uint8 is sRGB.
        width: in pixels.
    """

    _kind = "lines"
    _is_unlit_by_default = True
    segments = Field[Array](_convert.array)
    colors = _colors()
    width = Field[float]()

    def __init__(self, segments: ArrayLike, *, colors: ArrayLike | None = None, width: float = 1.0) -> None:
        self._initialise(locals())

    def __repr__(self) -> str:
        return f"Lines({counted(len(self.segments), 'segment')}, width={self.width:g})"


class Spheres(Geometry):
    """Spheres drawn as impostors, with exact outline, depth and normal.

    Args:
        centers: (N, 3).
        radii: (N,), or one for all.
        colors: (N, 3) or (N, 4); floats are linear, uint8 is sRGB.
    """

    _kind = "spheres"
    centers = Field[Array](_rows)
    radii = Field[Array](_convert.array)
    colors = _colors()

    def __init__(self, centers: ArrayLike, radii: ArrayLike, *, colors: ArrayLike | None = None) -> None:
        self._initialise(locals())

    def __repr__(self) -> str:
        return f"Spheres({counted(len(self.centers), 'sphere')})"
