"""How the forward pipeline ranks lights for an object."""

from typing import NamedTuple

from . import _convert, _core
from .lights import Light
from .node import Node
from .scene import Scene
from .settings import CoreSettings


class LightTier(NamedTuple):
    """The shares of a `light`, from 0 to 1, worked out per `pixel`, per `vertex` and as spherical harmonics, `sh`."""

    light: Light
    pixel: float
    vertex: float
    sh: float


def light_tiers(scene: Scene, node: Node, pixel_lights: int | None = None, *, time: float = 0.0) -> list[LightTier]:
    """How `pipeline="forward"` with this `pixel_lights` shares out each light for a node, most important first.

    Lights under a hidden node are left out. It needs no driver.
    """
    settings = CoreSettings({"pipeline": "forward", "pixel_lights": pixel_lights, "time": time})
    lights = _convert.instance(scene, Scene, "scene").lights
    count = -1 if pixel_lights is None else settings._get("pixel_lights")
    ranked = _core.light_tiers(scene, _convert.instance(node, Node, "node"), count, settings._get("time"))
    return [LightTier(lights[index], *shares) for index, *shares in ranked]
