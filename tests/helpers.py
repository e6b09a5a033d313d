"""Small tools that many tests share."""

from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import gbuffer as gb

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def public_file(relative):
    """A public model or environment map. Skips the test where they are absent."""
    if not (DATA / relative).exists():
        pytest.skip(f"{relative} is not beside the checkout")
    return DATA / relative


def place(position=(0, 0, 0), degrees=(0, 0, 0), scale=1.0):
    """A transform that scales, turns about x, y and z, then moves."""
    matrix = np.eye(4)
    matrix[:3, :3] = Rotation.from_euler("xyz", degrees, degrees=True).as_matrix() * scale
    matrix[:3, 3] = position
    return matrix


def quad(half=1.0, **attributes):
    """A square at z = 0 that faces +Z, with the texture upright."""
    corners = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]) * float(half)
    return gb.Mesh(corners, [(0, 1, 2), (0, 2, 3)], uvs=[(0, 1), (1, 1), (1, 0), (0, 0)], **attributes)


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def degrees_between(a, b):
    a, b = np.asarray(a, float), np.asarray(b, float)
    return np.degrees(np.arctan2(np.linalg.norm(np.cross(a, b), axis=-1), np.sum(a * b, axis=-1)))


def pinhole_rays(camera):
    """(H, W, 3) float64 world directions through the pixel centres, scaled to a depth of 1."""
    K, world_to_camera = camera.to_opencv()
    columns, rows = np.meshgrid(np.arange(camera.width), np.arange(camera.height))
    return np.dstack([columns, rows, np.ones_like(rows)]) @ np.linalg.inv(K).T @ world_to_camera[:3, :3]


def same_bits(a, b):
    return a.shape == b.shape and a.dtype == b.dtype and a.tobytes() == b.tobytes()


def byte_difference(a, b):
    return np.abs(a.astype(int) - b.astype(int))
