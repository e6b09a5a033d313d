"""Model files and simple solids as renderer-neutral parts, read by trimesh so that every renderer gets the same."""

from pathlib import Path
from typing import Any

import numpy as np
import trimesh

from benchmarks.description import Part, Shape, Vector

CLAY = (0.8, 0.45, 0.25)


def shape_of(mesh: trimesh.Trimesh, uvs: Any = None) -> Shape:
    """A mesh's arrays in the types that every renderer takes without converting."""
    vertices, normals = np.array(mesh.vertices, np.float32), np.array(mesh.vertex_normals, np.float32)
    return Shape(vertices, np.array(mesh.faces, np.int32), normals, None if uvs is None else np.array(uvs, np.float32))


def part_of(mesh: trimesh.Trimesh) -> Part:
    """A mesh with its base-colour texture or, failing that, its colour."""
    material = getattr(mesh.visual, "material", None)
    if material is None:
        return Part(shape_of(mesh), CLAY)
    image = getattr(material, "baseColorTexture", None) or getattr(material, "image", None)
    uvs = getattr(mesh.visual, "uv", None)
    if image is None or uvs is None:
        red, green, blue = material.main_color[:3] / 255
        return Part(shape_of(mesh), (red, green, blue))
    return Part(shape_of(mesh, uvs * (1, -1) + (0, 1)), (1.0, 1.0, 1.0), texture=np.array(image.convert("RGB")))


def model(path: Path, *, width: float = 2.0, subdivisions: int = 0) -> list[Part]:
    """A file's meshes, scaled so that their longest side is `width` and stood on the origin."""
    if not path.is_file():
        raise FileNotFoundError(path)
    meshes: list[Any] = trimesh.load_scene(path).dump()
    corners = np.concatenate([mesh.bounds for mesh in meshes])
    low, high = corners.min(axis=0), corners.max(axis=0)
    foot = (low + high) / 2
    foot[1] = low[1]
    for index, mesh in enumerate(meshes):
        mesh.apply_translation(-foot).apply_scale(width / (high - low).max())
        for _ in range(subdivisions):
            meshes[index] = meshes[index].subdivide()
    return [part_of(mesh) for mesh in meshes]


def floor() -> Part:
    """A 20x20 square at y = 0."""
    corners = [(-10, 0, -10), (-10, 0, 10), (10, 0, 10), (10, 0, -10)]
    return Part(shape_of(trimesh.Trimesh(corners, [(0, 1, 2), (0, 2, 3)])), (0.5, 0.5, 0.5))


def box() -> Part:
    """A flat-shaded unit cube on the origin."""
    mesh = trimesh.creation.box()
    mesh.unmerge_vertices()
    return Part(shape_of(mesh), CLAY, (0.0, 0.5, 0.0))


def balls(count: int) -> list[Part]:
    """80-triangle balls of many colours, scattered through a 4x2x4 block above the origin."""
    random = np.random.default_rng(0)
    shape = shape_of(trimesh.creation.icosphere(subdivisions=1, radius=0.05))
    colors: list[Vector] = list(map(tuple, random.uniform(0.1, 0.9, (count, 3)).tolist()))
    positions: list[Vector] = list(map(tuple, random.uniform((-2, 0.1, -2), (2, 2, 2), (count, 3)).tolist()))
    return [Part(shape, color, position) for color, position in zip(colors, positions, strict=True)]
