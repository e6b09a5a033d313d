"""What a workload is, in terms that belong to no renderer. +Y is up and colours are linear."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Vector = tuple[float, float, float]

FOV_Y_DEGREES = 57.0
NEAR, FAR = 0.05, 100.0  # for the renderers that need planes
ROUGHNESS = 0.5
AMBIENT = 0.1
SUN_DIRECTION = (-0.36, -0.8, -0.48)
SUN_INTENSITY = 2.0
SHADOW_MAP_SIZE = 2048


class CannotError(Exception):
    """The renderer lacks something that the workload needs."""


@dataclass(frozen=True, eq=False)
class Shape:
    """Triangles with a normal per vertex. Parts that share a Shape may share its memory."""

    vertices: Array  # (V, 3) float32
    faces: Array  # (F, 3) int32
    normals: Array  # (V, 3) float32
    uvs: Array | None = None  # (V, 2) float32, origin top left


@dataclass(frozen=True)
class Part:
    """One separately movable object."""

    shape: Shape
    color: Vector = (0.8, 0.8, 0.8)
    position: Vector = (0.0, 0.0, 0.0)
    texture: Array | None = None  # (H, W, 3) uint8 sRGB, repeating


@dataclass(frozen=True)
class Lamp:
    """A point light; `intensity` is in candela."""

    position: Vector
    color: Vector
    intensity: float
    range: float | None = None


def scattered_lamps(count: int) -> list[Lamp]:
    """Coloured lamps of range 1.5 just above the floor, 64 to every 12x12 units."""
    random = np.random.default_rng(0)
    half = 6 * np.sqrt(count / 64)
    positions = random.uniform((-half, 0.3, -half), (half, 0.8, half), (count, 3)).tolist()
    colors = random.uniform(0.1, 1, (count, 3)).tolist()
    return [Lamp(tuple(position), tuple(color), 1.0, 1.5) for position, color in zip(positions, colors, strict=True)]


@dataclass(frozen=True)
class View:
    """A camera pose, upright."""

    eye: Vector
    target: Vector

    def pose(self) -> Array:
        """The (4, 4) camera-to-world matrix of a camera that looks down its -Z."""
        back = np.subtract(self.eye, self.target)
        right = np.cross((0, 1, 0), back)
        axes = np.array([right, np.cross(back, right), back])
        matrix = translation(self.eye)
        matrix[:3, :3] = (axes / np.linalg.norm(axes, axis=1, keepdims=True)).T
        return matrix


def translation(offset: Vector) -> Array:
    """The (4, 4) matrix that moves points by `offset`."""
    matrix = np.eye(4)
    matrix[:3, 3] = offset
    return matrix


def orbit_views(count: int) -> list[View]:
    """Views from a circle of radius 3.2, at height 1.4, toward a model that stands at the origin."""
    angles = 0.4 + np.linspace(0, 2 * np.pi, count, endpoint=False)
    return [View((3.2 * np.sin(angle), 1.4, 3.2 * np.cos(angle)), (0.0, 0.7, 0.0)) for angle in angles]


@dataclass(frozen=True)
class Workload:
    """A scene under one sun, and the poses to draw it from. One timed call draws the next `views_per_call`."""

    parts: list[Part]
    lamps: list[Lamp]
    views: list[View] = field(default_factory=lambda: orbit_views(8))
    width: int = 640
    height: int = 480
    views_per_call: int = 1
    shadow: bool = False
    double_sided: bool = False
    labels: bool = False  # object ids and depth, in place of colour and depth
    moving: bool = False  # every part but the first gets a new position before each call
    from_launch: bool = False  # time a new process up to its first image, in place of a warm call

    def shapes(self) -> list[Shape]:
        """Each distinct shape once."""
        return list(dict.fromkeys(part.shape for part in self.parts))

    def radius(self) -> float:
        """The radius of a ball about the origin that holds the scene: what a shadow map must cover."""
        return max(float(np.linalg.norm(part.shape.vertices + part.position, axis=1).max()) for part in self.parts)
