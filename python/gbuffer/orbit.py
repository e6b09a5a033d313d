"""Cameras made from other cameras: turned about a point, moved, or with fewer pixels."""

import math

import numpy as np

from ._convert import Array
from .camera import Camera


def turned(camera: Camera, pivot: Array, axis: Array, degrees: float) -> Camera:
    """The camera carried counter-clockwise about the line through `pivot` along the unit vector `axis`."""
    angle, cross = math.radians(degrees), np.cross(np.eye(3), axis)
    rotation = np.eye(3) + math.sin(angle) * cross + (1 - math.cos(angle)) * cross @ cross
    pose = np.eye(4)
    pose[:3, :3] = rotation @ camera.pose[:3, :3]
    pose[:3, 3] = pivot + rotation @ (camera.position - pivot)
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


def coarser(camera: Camera, divisor: int) -> Camera:
    """The same view with about 1 / `divisor` of the columns and rows."""
    width, height = math.ceil(camera.width / divisor), math.ceil(camera.height / divisor)
    across, down = width / camera.width, height / camera.height
    fx, fy, cx, cy, skew = (camera._get(name) for name in ("fx", "fy", "cx", "cy", "skew"))
    center = {"cx": (cx + 0.5) * across - 0.5, "cy": (cy + 0.5) * down - 0.5}
    return camera._with(width=width, height=height, fx=fx * across, fy=fy * down, skew=skew * across, **center)
