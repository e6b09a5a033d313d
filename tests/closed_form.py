"""Closed-form ray hits, in float64."""

import numpy as np

from helpers import pinhole_rays, unit


def local_rays(camera, transform, view_height=None):
    """Starts and directions in a node's coordinates; the point at a depth is start + depth * direction."""
    if view_height is None:
        starts, directions = camera.position, pinhole_rays(camera)
    else:
        x, y = np.meshgrid(
            np.arange(camera.width) - (camera.width - 1) / 2, (camera.height - 1) / 2 - np.arange(camera.height)
        )
        starts = camera.position + np.dstack([x, y]) * view_height / camera.height @ camera.pose[:3, :2].T
        directions = -camera.pose[:3, 2]
    inverse = np.linalg.inv(transform)
    return np.broadcast_arrays(starts @ inverse[:3, :3].T + inverse[:3, 3], directions @ inverse[:3, :3].T)


def world_normals(local_normals, transform):
    return unit(local_normals @ np.linalg.inv(transform)[:3, :3])


def hit_sphere(rays, center, radius, near=0.0):
    """Depth (0 on a miss), the local normal facing the ray, and a margin: 0 on the outline, 1 in the middle."""
    starts, directions = rays[0] - center, rays[1]
    a, b = np.sum(directions**2, -1), np.sum(starts * directions, -1)
    margin = (b * b / a - np.sum(starts**2, -1)) / radius**2 + 1
    half = radius * np.sqrt(np.maximum(margin, 0) / a)
    side = np.where(-b / a - half >= near, 1, -1)
    depth = -b / a - side * half
    normal = (starts + depth[..., None] * directions) * side[..., None]
    return np.where((margin >= 0) & (depth >= near), depth, 0), normal, margin


def hit_box(rays, half_size):
    """Depth (0 on a miss), the local normal, and the distance to the nearest edge as a share of the half size."""
    starts, directions = rays
    entries = (-np.sign(directions) * half_size - starts) / directions
    depth, leaving = entries.max(-1), ((np.sign(directions) * half_size - starts) / directions).min(-1)
    normal = -np.sign(directions) * (entries == depth[..., None])
    margin = 1 - np.sort(np.abs(starts + depth[..., None] * directions) / half_size, -1)[..., 1]
    return np.where(depth <= leaving, depth, 0), normal, margin
