"""Meshes of simple shapes, centred on the origin, with normals and texture coordinates."""

import numpy as np
from numpy.typing import ArrayLike

from . import _convert
from ._convert import Array
from .geometry import Mesh

__all__ = ["box", "cylinder", "plane", "sphere", "torus"]

_MAX_SEGMENTS = 4096


def _lengths(value: object, name: str, count: int) -> Array:
    lengths = _convert.one_or_each(value, name, count)
    if (lengths < 0).any():
        raise ValueError(f"{name} must not be negative")
    return lengths


def _steps(segments: int, name: str, least: int) -> Array:
    if not isinstance(segments, int | np.integer):
        raise TypeError(f"{name} must be an integer, not {type(segments).__name__}")
    if not least <= segments <= _MAX_SEGMENTS:
        raise ValueError(f"{name} must be between {least} and {_MAX_SEGMENTS}, not {segments}")
    return np.linspace(0, 1, segments + 1)


def _grid_faces(rows: int, columns: int) -> Array:
    """Two triangles a cell, facing a viewer who sees rows go down and columns go right."""
    corner = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).reshape(-1, 1)
    return np.reshape(corner + np.array([0, columns, columns + 1, 0, columns + 1, 1]), (-1, 3))


def _revolve(profile: Array, normals: Array, v: Array, segments: int) -> Mesh:
    """Turns (radius, y) rows about the Y axis. Triangles with no area, at poles and creases, are left out."""
    u = _steps(segments, "segments", 3)
    angle = 2 * np.pi * (u % 1)

    def turn(rows: Array) -> Array:
        radius, y = rows[:, :1], rows[:, 1:]
        return np.dstack(np.broadcast_arrays(-radius * np.sin(angle), y, -radius * np.cos(angle))).reshape(-1, 3)

    vertices, faces = turn(profile), _grid_faces(len(profile), len(u))
    corners = vertices[faces]
    has_area = (corners != np.roll(corners, 1, axis=1)).any(axis=2).all(axis=1)
    return Mesh(vertices, faces[has_area], normals=turn(normals), uvs=np.dstack(np.meshgrid(u, v)).reshape(-1, 2))


def box(size: ArrayLike = 1.0) -> Mesh:
    """A box with sides of `size`: one length, or (x, y, z). Each face shows the whole texture."""
    x, y, z = np.eye(3)
    sides = np.array([(x, -z, y), (-x, z, y), (y, x, -z), (-y, x, z), (z, x, y), (-z, -x, y)])  # out, right, up
    corners = np.array([(1, -1, 1), (1, 1, 1), (1, -1, -1), (1, 1, -1)])
    return Mesh(
        (corners @ sides).reshape(-1, 3) * _lengths(size, "size", 3) / 2,
        (_grid_faces(2, 2) + 4 * np.arange(6)[:, None, None]).reshape(-1, 3),
        normals=sides[:, 0].repeat(4, axis=0),
        uvs=np.tile([(0, 0), (1, 0), (0, 1), (1, 1)], (6, 1)),
    )


def plane(size: ArrayLike = 1.0, *, segments: int = 1) -> Mesh:
    """A rectangle at y = 0 that faces +Y. `size` is one length, or (x, z); `segments` divides each side."""
    steps = _steps(segments, "segments", 1)
    uvs = np.dstack(np.meshgrid(steps, steps)).reshape(-1, 2)
    vertices = np.insert((uvs - 0.5) * _lengths(size, "size", 2), 1, 0, axis=1)
    normals = np.broadcast_to((0.0, 1.0, 0.0), vertices.shape)
    return Mesh(vertices, _grid_faces(len(steps), len(steps)), normals=normals, uvs=uvs)


def sphere(radius: float = 0.5, *, segments: int = 64) -> Mesh:
    """A sphere with `segments` around its equator, and an equirectangular texture."""
    v = np.linspace(0, 1, max(len(_steps(segments, "segments", 3)) // 2, 2) + 1)
    normals = np.column_stack([np.sin(np.pi * (v % 1)), np.cos(np.pi * v)])
    return _revolve(normals * _lengths(radius, "radius", 1), normals, v, segments)


def torus(radius: float = 0.35, tube_radius: float = 0.15, *, segments: int = 64, tube_segments: int = 32) -> Mesh:
    """A ring about the Y axis. `radius` reaches the middle of the tube."""
    v = _steps(tube_segments, "tube_segments", 3)
    normals = np.column_stack([-np.cos(2 * np.pi * (v % 1)), np.sin(2 * np.pi * (v % 1))])
    profile = normals * _lengths(tube_radius, "tube_radius", 1) + _lengths(radius, "radius", 1) * (1, 0)
    return _revolve(profile, normals, v, segments)


def cylinder(radius: float = 0.5, height: float = 1.0, *, segments: int = 64) -> Mesh:
    """A capped cylinder along the Y axis. The texture runs from the top's centre, down the side, to the bottom's."""
    outline = np.array([(0, 1), (1, 1), (1, 1), (1, -1), (1, -1), (0, -1)])
    profile = outline * np.concatenate([_lengths(radius, "radius", 1), _lengths(height, "height", 1) / 2])
    normals = np.array([(0.0, 1.0), (1.0, 0.0), (0.0, -1.0)]).repeat(2, axis=0)
    return _revolve(profile, normals, np.array([0, 0.25, 0.25, 0.75, 0.75, 1]), segments)
