"""Lights, in glTF's units. Every argument is also a property."""

from typing import Literal, TypeAlias

from numpy.typing import ArrayLike

from . import _convert
from ._convert import Array, Color
from ._part import Field
from .node import Member, Node

Importance: TypeAlias = Literal["auto", "important", "not_important"]


class Light(Member):
    """What all lights have.

    Attributes:
        color: linear floats up to 1, "#rrggbb" or uint8 sRGB.
        intensity: lux for a directional light, candela for the others.
        shadows: whether it casts them.
        shadow_resolution: texels along a side of each shadow map.
        importance: how the forward pipeline ranks it when `pixel_lights` is set.
        transform, parent: a (4, 4) matrix and a node. They move its position and direction, but scale neither range
            nor intensity.
        name: for your own use.
    """

    color = Field[Array](_convert.color)
    intensity = Field[float]()
    shadows = Field[bool]()
    shadow_resolution = Field[int]()
    importance = Field[str]()
    transform = Field[Array](_convert.matrix)


class DirectionalLight(Light):
    """Parallel light. `gb.Light` describes the other arguments.

    Args:
        direction: (3,) the way that it travels.
        intensity: lux. At π, a white matt surface that faces it is about white.
        cascades: its shadows use up to this many maps, as the view needs.
    """

    _kind = "directional_light"
    direction = Field[Array](_convert.array)
    cascades = Field[int]()

    def __init__(
        self,
        *,
        direction: ArrayLike,
        color: Color = (1, 1, 1),
        intensity: float = 3.0,
        shadows: bool = False,
        importance: Importance = "auto",
        cascades: int = 4,
        shadow_resolution: int = 2048,
        transform: ArrayLike | None = None,
        parent: Node | None = None,
        name: str | None = None,
    ) -> None:
        self._initialise(locals())

    def __repr__(self) -> str:
        return self._describe("direction", "color", "intensity", *self._unusual())


class PointLight(Light):
    """Light from a point, which falls off as 1/r². `gb.Light` describes the other arguments.

    Args:
        position: (3,).
        intensity: candela, with scene units taken as metres.
        range: the distance at which it has faded to nothing, in scene units. None is unlimited.
    """

    _kind = "point_light"
    position = Field[Array](_convert.array)
    range = Field[float | None]()

    def __init__(
        self,
        *,
        position: ArrayLike,
        color: Color = (1, 1, 1),
        intensity: float = 1.0,
        range: float | None = None,
        shadows: bool = False,
        importance: Importance = "auto",
        shadow_resolution: int = 1024,
        transform: ArrayLike | None = None,
        parent: Node | None = None,
        name: str | None = None,
    ) -> None:
        self._initialise(locals())

    def __repr__(self) -> str:
        return self._describe("position", "color", "intensity", *self._unusual())


class SpotLight(Light):
    """A point light in a cone. `gb.Light` describes the other arguments.

    Args:
        position, direction: (3,) the cone's tip and axis.
        inner_degrees, outer_degrees: half-angles. It is full within the first, and dark past the second.
        intensity: candela on the axis, with scene units taken as metres.
        range: the distance at which it has faded to nothing, in scene units. None is unlimited.
    """

    _kind = "spot_light"
    position = Field[Array](_convert.array)
    direction = Field[Array](_convert.array)
    inner_degrees = Field[float]()
    outer_degrees = Field[float]()
    range = Field[float | None]()

    def __init__(
        self,
        *,
        position: ArrayLike,
        direction: ArrayLike,
        inner_degrees: float = 0.0,
        outer_degrees: float = 45.0,
        color: Color = (1, 1, 1),
        intensity: float = 1.0,
        range: float | None = None,
        shadows: bool = False,
        importance: Importance = "auto",
        shadow_resolution: int = 1024,
        transform: ArrayLike | None = None,
        parent: Node | None = None,
        name: str | None = None,
    ) -> None:
        self._initialise(locals())

    def __repr__(self) -> str:
        return self._describe("position", "direction", "outer_degrees", "color", "intensity", *self._unusual())
