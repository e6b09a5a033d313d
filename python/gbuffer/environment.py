"""Image-based light."""

import copy
import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _convert
from ._convert import Array
from ._part import Field, Part
from ._radiance import SUFFIXES, read_radiance
from .texture import ImageField, ImageLike, Pixels, pixels_of


def _panorama(image: Any, name: str) -> Pixels:
    if isinstance(image, str | os.PathLike) and Path(image).suffix.lower() in SUFFIXES:
        image = read_radiance(Path(image))
    return pixels_of(image, name)


class Environment(Part):
    """An equirectangular image as sky and light. Its centre is towards -Z, +X is to the right, and +Y is on top.

    Args:
        image: a Radiance .hdr file, another image file, a Pillow image, or an (H, W) or (H, W, 3) array. Floats are
            linear radiance, and integers are sRGB.
        intensity: multiplies the sky and its light.
        rotation_degrees: turns it about +Y, counter-clockwise as seen from above.
        visible: show it as the sky. Otherwise it only lights the scene, in front of the background.
    """

    _kind = "environment"
    image = ImageField(_panorama)
    intensity = Field[float]()
    rotation_degrees = Field[float]()
    visible = Field[bool]()

    def __init__(
        self, image: ImageLike, *, intensity: float = 1.0, rotation_degrees: float = 0.0, visible: bool = True
    ) -> None:
        self._initialise(locals())

    def __repr__(self) -> str:
        return self._describe("intensity", "rotation_degrees", "visible")


def environment_of(value: Any, name: str) -> Environment:
    return value if isinstance(value, Environment) else Environment(value)


class ReflectionProbe(Part):
    """A cube map of the scene, which surfaces inside `bounds` reflect as if it were painted on that box.

    Args:
        position: (3,) where it is captured from, inside `bounds`.
        bounds: (2, 3) the low and high corners of the box, in the world.
        blend_distance: how far outside the box it fades into other probes and the environment, in scene units.
        resolution: pixels along each face, from 8 to 1024.

    Attributes:
        name: for your own use.
    """

    _kind = "probe"
    name: str | None = None
    position = Field[Array](_convert.array)
    bounds = Field[Array](_convert.array)
    blend_distance = Field[float]()
    resolution = Field[int]()

    def __init__(
        self, *, position: ArrayLike, bounds: ArrayLike, blend_distance: float = 0.0, resolution: int = 128
    ) -> None:
        self._initialise(locals())

    def _moved(self, transform: Array) -> "ReflectionProbe":
        """A copy whose box holds this one's, transformed."""
        linear, offset = transform[:3, :3], transform[:3, 3]
        position, center = linear @ self.position + offset, linear @ self.bounds.mean(axis=0) + offset
        reach = np.abs(linear) @ (self.bounds[1] - self.bounds[0]) / 2
        moved = copy.copy(self)
        moved.update(
            position=position,
            bounds=(np.minimum(center - reach, position), np.maximum(center + reach, position)),
            blend_distance=self.blend_distance * abs(np.linalg.det(linear)) ** (1 / 3),
        )
        return moved

    def __repr__(self) -> str:
        return self._describe("position", "bounds", *self._unusual())
