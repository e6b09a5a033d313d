"""Raymarched distance fields."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _convert
from ._convert import Array
from ._part import Field
from .geometry import Geometry
from .uniforms import UniformsField

_GRID_GLSL = """
uniform sampler3D grid;
uniform float grid_level, grid_scale;
float sdf(vec3 p) {
    vec3 counts = vec3(textureSize(grid, 0));
    vec3 index = (p / gb_sdf_size + 0.5).zyx * (counts - 1.0);
    return (textureLod(grid, (index + 0.5) / counts, 0.0).x - grid_level) * grid_scale;
}
"""


def _sides(value: object, name: str) -> Array:
    sides = _convert.numeric(value, name)
    return np.full(3, sides) if sides.ndim == 0 else sides


class SDF(Geometry):
    """A signed distance field, negative inside, marched within a box about the origin.

    Every argument is also a property. Distances are in the field's own units.

    Args:
        glsl: defines `float sdf(vec3 p)`. It may read `gb_time` and `#include "lib/sdf.glsl"`.
        size: the box's three sides, or one for all.
        space: with "world", `p` is a world position and the box is a window on the field.
        stretch: whether the box and the field follow the node's scale.
        clip: whether rays end where they leave the box. Cuts are capped.
        full_screen: march every pixel from the camera. The box then only serves to frame and to fit shadow maps.
        max_steps: how often a ray may sample the field, at most 10,000.
        hit_distance: how near counts as a hit. None is at most a fiftieth of a pixel.
        step_scale: multiplies each step. Go below 1 for a field that overstates distances.
        max_distance: how far a ray may go from where it starts. None is 10,000 diagonals of the box, if not clipped.
        normal_distance: how far to each side the field is sampled for its normal. None is a small part of a pixel.
        shadows: whether it casts them.
        shadow_max_steps, shadow_hit_distance, shadow_step_scale: for shadow maps. None takes the value above.
        reuse_prepass: after a depth prepass, read the hit that it stored instead of marching again.
        uniforms: values for the uniforms that `glsl` declares, as for a `Material`.
    """

    _kind = "sdf"
    glsl = Field[str]()
    size = Field[Array](_sides)
    space = Field[Literal["object", "world"]]()
    stretch = Field[bool]()
    clip = Field[bool]()
    full_screen = Field[bool]()
    max_steps = Field[int]()
    hit_distance = Field[float | None](optional=True)
    step_scale = Field[float]()
    max_distance = Field[float | None](optional=True)
    normal_distance = Field[float | None](optional=True)
    shadows = Field[bool]()
    shadow_max_steps = Field[int | None](optional=True)
    shadow_hit_distance = Field[float | None](optional=True)
    shadow_step_scale = Field[float | None](optional=True)
    reuse_prepass = Field[bool]()
    uniforms = UniformsField()

    def __init__(
        self,
        glsl: str,
        *,
        size: ArrayLike = (1, 1, 1),
        space: Literal["object", "world"] = "object",
        stretch: bool = True,
        clip: bool = True,
        full_screen: bool = False,
        max_steps: int = 256,
        hit_distance: float | None = None,
        step_scale: float = 1.0,
        max_distance: float | None = None,
        normal_distance: float | None = None,
        shadows: bool = True,
        shadow_max_steps: int | None = None,
        shadow_hit_distance: float | None = None,
        shadow_step_scale: float | None = None,
        reuse_prepass: bool = True,
        uniforms: Mapping[str, Any] | None = None,
    ) -> None:
        self._initialise(locals())

    @classmethod
    def from_grid(
        cls, volume: ArrayLike, *, size: ArrayLike = (1, 1, 1), level: float = 0.0, scale: float = 1.0, **options: Any
    ) -> "SDF":
        """A field that interpolates samples. Assign to `uniforms["grid"]` to change them.

        Args:
            volume: (X, Y, Z) values. The first and last along each axis lie on the box's faces.
            size: the box's three sides, or one for all.
            level: the value at the surface.
            scale: turns `value - level` into a distance: a normalised TSDF's truncation distance, for one. It is
                negative if values grow inwards, as occupancy does.
            options: the constructor's.
        """
        grid = _convert.array(volume, "volume").astype(np.float32, copy=False)
        if grid.ndim != 3 or min(grid.shape) < 2:
            raise ValueError(f"volume must have shape (X, Y, Z) with at least 2 samples each way, not {grid.shape}")
        if not np.isfinite(grid).all():
            raise ValueError("volume must be finite; give unobserved voxels a value that lies outside the surface")
        if scale == 0:
            raise ValueError("scale must not be 0")
        uniforms = {"grid": grid, "grid_level": level, "grid_scale": scale}
        field = cls(_GRID_GLSL, size=size, uniforms=uniforms, **options)
        if field.normal_distance is None:
            field.normal_distance = 0.5 * float(np.min(field.size / (np.array(grid.shape) - 1)))
        return field

    def __repr__(self) -> str:
        return self._describe("glsl", "size", *self._unusual())
