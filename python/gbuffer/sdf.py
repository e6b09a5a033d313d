"""Raymarched distance fields."""

from .geometry import Geometry


class SDF(Geometry):
    _kind = "sdf"
