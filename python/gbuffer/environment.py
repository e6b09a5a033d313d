"""Image-based light."""

from typing import Any

from numpy.typing import ArrayLike

from . import _convert
from ._convert import Array
from ._part import Field, Part
from .texture import ImageField, ImageLike, pixels_of


class Environment(Part):
    """An equirectangular image as sky and light."""

    _kind = "environment"
    image = ImageField(pixels_of)
    intensity = Field[float]()
    rotation_degrees = Field[float]()
    visible = Field[bool]()

    def __init__(
        self, image: ImageLike, *, intensity: float = 1.0, rotation_degrees: float = 0.0, visible: bool = True
    ) -> None:
        self._initialise(locals())


def environment_of(value: Any, name: str) -> Environment:
    return value if isinstance(value, Environment) else Environment(value)


class ReflectionProbe(Part):
    """A cube map of the scene, reflected by what lies inside `bounds`."""

    _kind = "probe"
    position = Field[Array](_convert.array)
    bounds = Field[Array](_convert.array)
    blend_distance = Field[float]()
    resolution = Field[int]()

    def __init__(
        self, *, position: ArrayLike, bounds: ArrayLike, blend_distance: float = 0.0, resolution: int = 128
    ) -> None:
        self._initialise(locals())

    def _moved(self, transform: Array) -> "ReflectionProbe":
        raise NotImplementedError
