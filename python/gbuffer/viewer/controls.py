"""What the mouse does to a camera."""

import math

import numpy as np
from numpy.typing import ArrayLike

from .. import _convert, orbit
from .._convert import Array
from ..camera import Camera

DEGREES_PER_HEIGHT = 180.0
STEEPEST_DEGREES = 89.0
ZOOM_LIMIT = 1e4  # either way from the start, so that the camera never reaches its pivot


class Controls:
    """A camera and the point ahead of it that it orbits. Drags are in heights of the picture, right and down."""

    def __init__(self, camera: Camera, bounds: Array, up: ArrayLike) -> None:
        self.camera, self._up, self._zoom = camera, _convert.direction(up, "up"), 1.0
        ahead = float((camera.position - bounds.mean(axis=0)) @ camera.pose[:3, 2])
        self._distance = max(ahead, 0.1 * float(np.linalg.norm(bounds[1] - bounds[0]))) or 1.0

    @property
    def pivot(self) -> Array:
        """(3,) the point that stays in place."""
        return self.camera.position - self._distance * self.camera.pose[:3, 2]

    def turn(self, right: float, down: float) -> None:
        """Turns the scene with the mouse, stopping short of the poles."""
        pivot, backward = self.pivot, self.camera.pose[:3, 2]
        elevation = math.degrees(math.asin(np.clip(backward @ self._up, -1, 1)))
        limit = max(STEEPEST_DEGREES, abs(elevation))
        rise = float(np.clip(elevation + DEGREES_PER_HEIGHT * down, -limit, limit)) - elevation
        level = np.cross(self._up, backward)
        length = np.linalg.norm(level)
        tilted = orbit.turned(self.camera, pivot, level / length if length > 1e-6 else self.camera.pose[:3, 0], -rise)
        self.camera = orbit.turned(tilted, pivot, self._up, -DEGREES_PER_HEIGHT * right)

    def pan(self, right: float, down: float) -> None:
        """Slides the scene with the mouse."""
        span = orbit.view_height(self.camera, self._distance)
        self.camera = orbit.moved(self.camera, self.camera.pose[:3, :2] @ (-right * span, down * span))

    def zoom(self, doublings: float) -> None:
        """Makes things at the pivot 2 ** `doublings` times as large."""
        limit = math.log2(ZOOM_LIMIT)
        factor = 2 ** float(np.clip(math.log2(self._zoom) + doublings, -limit, limit)) / self._zoom
        self._zoom *= factor
        if self.camera.is_orthographic:
            self.camera = orbit.magnified(self.camera, factor)
        else:
            self.camera = orbit.moved(self.camera, self.camera.pose[:3, 2] * self._distance * (1 / factor - 1))
            self._distance /= factor
