"""glTF cameras and lights. Both look down their node's -Z axis."""

import math
from typing import Any

import numpy as np

from ..._convert import Array
from ...camera import Camera
from ...lights import DirectionalLight, PointLight, SpotLight
from . import schema

_HEIGHT = 480  # a file gives only the shape of the picture
_USUAL_ASPECT = 4 / 3


def camera_at(definition: schema.Camera, world_transform: Array) -> Camera:
    """A camera at a node, whose scale does not apply to it."""
    eye, back, up = world_transform[:3, 3], world_transform[:3, 2], world_transform[:3, 1]
    right = np.cross(up, back)
    axes = np.column_stack([right, np.cross(back, right), back])
    pose = np.column_stack([axes / np.linalg.norm(axes, axis=0), eye])
    if lens := definition.perspective:
        return Camera.from_pose(
            pose,
            fov_y_degrees=math.degrees(lens.yfov),
            width=_width(lens.aspect_ratio or _USUAL_ASPECT),
            height=_HEIGHT,
            near=lens.znear or None,
            far=lens.zfar,
        )
    if box := definition.orthographic:
        return Camera.orthographic(
            eye,
            eye - pose[:, 2],
            pose[:, 1],
            view_height=2 * abs(box.ymag),
            width=_width(abs(box.xmag / box.ymag)),
            height=_HEIGHT,
            near=box.znear,
            far=box.zfar,
        )
    raise ValueError("it is neither perspective nor orthographic")


def _width(aspect: float) -> int:
    return round(_HEIGHT * aspect)


def light_of(definition: schema.Light) -> DirectionalLight | PointLight | SpotLight:
    """A light in its node's coordinates."""
    common: dict[str, Any] = {"color": np.clip(definition.color, 0, 1), "intensity": definition.intensity}
    if definition.type == "directional":
        return DirectionalLight(direction=(0, 0, -1), **common)
    common |= {"position": (0, 0, 0), "range": definition.range or None}
    if definition.type == "point":
        return PointLight(**common)
    # Written as float32, a right angle comes out slightly too wide.
    outer = min(math.degrees(definition.spot.outer_cone_angle), 90)
    inner = min(math.degrees(definition.spot.inner_cone_angle), outer)
    return SpotLight(direction=(0, 0, -1), inner_degrees=inner, outer_degrees=outer, **common)
