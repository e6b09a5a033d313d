"""Embree as an independent answer to what a ray hits."""

from typing import NamedTuple

import numpy as np
import pytest

from helpers import unit


class Hits(NamedTuple):
    found: np.ndarray
    distance: np.ndarray  # in lengths of the given direction
    position: np.ndarray
    normal: np.ndarray
    object_id: np.ndarray
    triangle_id: np.ndarray


class RayTracer:
    """The meshes of a scene, in the world."""

    def __init__(self, scene):
        embree = pytest.importorskip("embreex.rtcore_scene")
        construction = pytest.importorskip("embreex.mesh_construction")
        nodes = [node for node in scene.nodes if hasattr(node.geometry, "faces")]
        placed = [
            node.geometry.vertices @ node.world_transform[:3, :3].T + node.world_transform[:3, 3] for node in nodes
        ]
        self.triangles = np.concatenate(
            [points[node.geometry.faces] for node, points in zip(nodes, placed, strict=True)]
        )
        self.object_ids = np.concatenate([np.full(len(node.geometry.faces), node.id) for node in nodes])
        self.triangle_ids = np.concatenate([np.arange(len(node.geometry.faces)) for node in nodes])
        self.scene = embree.EmbreeScene(robust=True)
        construction.TriangleMesh(self.scene, self.triangles.astype(np.float32))

    def trace(self, origins, directions):
        """Embree finds the triangle; the distance to it is worked out in float64."""
        origins, directions = np.broadcast_arrays(origins, directions)
        flat = [np.ascontiguousarray(rays.reshape(-1, 3), np.float32) for rays in (origins, unit(directions))]
        index = self.scene.run(*flat).reshape(origins.shape[:-1])
        a, b, c = np.moveaxis(self.triangles[index], -2, 0)
        with np.errstate(all="ignore"):
            normal = unit(np.cross(b - a, c - a))
            distance = np.where(
                index >= 0, np.sum((a - origins) * normal, -1) / np.sum(directions * normal, -1), np.inf
            )
            position = origins + directions * distance[..., None]
        return Hits(index >= 0, distance, position, normal, self.object_ids[index], self.triangle_ids[index])
