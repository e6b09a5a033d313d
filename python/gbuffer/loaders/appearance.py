"""Colours and materials for formats that say less about them than glTF does."""

import numpy as np

from .._convert import Array


def srgb_bytes(colors: Array, full: float | None = None) -> Array:
    """(N, 3 or 4) sRGB colours as uint8, without an alpha that says nothing. NaN is a value left out, and is full.

    `full` is the value of white. Without it, that is 1 if no value is larger, and otherwise 255.
    """
    if colors.dtype != np.uint8:
        full = full or (255 if (colors > 1.001).any() else 1)
        colors = np.clip(np.nan_to_num(colors * np.float32(255 / full) + 0.5, nan=255), 0, 255).astype(np.uint8)
    # Several scanners fill the alpha channel with zeros.
    if colors.shape[1] == 4 and ((colors[:, 3] == 255).all() or not colors[:, 3].any()):
        return colors[:, :3]
    return colors


def is_uniform(colors: Array) -> bool:
    """Whether all colours are the same, as the default that an exporter fills in is."""
    return bool((colors == colors[:1]).all())


def phong_roughness(exponent: float) -> float:
    """The roughness whose highlight is as wide as Phong's: exponent = 2 / alpha^2 - 2, with alpha = roughness^2."""
    return float((2 / (max(exponent, 0) + 2)) ** 0.25)
