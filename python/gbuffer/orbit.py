"""Cameras made from other cameras: turned about a point, moved or magnified."""

import numpy as np

from ._convert import Array
from .camera import Camera
from .placement import rotation


def turned(camera: Camera, pivot: Array, axis: Array, degrees: float) -> Camera:
    """The camera carried counter-clockwise about the line through `pivot` along the unit vector `axis`."""
    turn, pose = rotation(axis, degrees), np.eye(4)
    pose[:3, :3] = turn @ camera.pose[:3, :3]
    pose[:3, 3] = pivot + turn @ (camera.position - pivot)
    return camera._with(pose=pose)


def moved(camera: Camera, offset: Array) -> Camera:
    """The camera shifted by a (3,) world offset."""
    pose = camera.pose.copy()
    pose[:3, 3] += offset
    return camera._with(pose=pose)


def magnified(camera: Camera, factor: float) -> Camera:
    """The camera with a focal length `factor` times as long."""
    return camera._with(**{name: camera._get(name) * factor for name in ("fx", "fy", "skew")})


def view_height(camera: Camera, depth: float) -> float:
    """How many scene units the picture's height spans at a depth."""
    return float(camera.height / camera._get("fy") * (1 if camera.is_orthographic else depth))
