"""Transforms from a position, angles and a scale."""

import math

import numpy as np
from numpy.typing import ArrayLike

from . import _convert
from ._convert import Array


def rotation(axis: Array, degrees: float) -> Array:
    """(3, 3): counter-clockwise about a unit vector that points at the viewer."""
    angle, cross = math.radians(degrees), np.cross(np.eye(3), axis)
    matrix: Array = np.eye(3) + math.sin(angle) * cross + (1 - math.cos(angle)) * cross @ cross
    return matrix


def place(position: ArrayLike = (0, 0, 0), *, rotation_degrees: ArrayLike = (0, 0, 0), scale: ArrayLike = 1.0) -> Array:
    """A (4, 4) float64 transform that scales, then rotates, then moves.

    Args:
        position: (3,) where the origin goes.
        rotation_degrees: (3,) about the fixed X, Y and Z axes, in that order, each by the right-hand rule.
        scale: one factor, or (3,).
    """
    angles = _convert.shaped(rotation_degrees, "rotation_degrees", (3,))
    x, y, z = map(rotation, np.eye(3), angles)
    matrix = np.eye(4)
    matrix[:3, :3] = z @ y @ x * _convert.one_or_each(scale, "scale", 3)
    matrix[:3, 3] = _convert.shaped(position, "position", (3,))
    return matrix
