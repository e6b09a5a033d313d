"""From numbers to sRGB colours in 0..1."""

import numpy as np

from gbuffer._convert import Array

# Lightness changes one way along each ramp, so that order survives greyscale and colour blindness.
GREY = np.array([(0, 0, 0), (255, 255, 255)]) / 255
DUSK = np.array([(255, 244, 200), (250, 178, 104), (222, 100, 104), (140, 62, 134), (58, 48, 112), (24, 28, 60)]) / 255
SEA = np.array([(22, 28, 66), (36, 88, 140), (40, 152, 150), (128, 204, 124), (248, 244, 168)]) / 255


def along(ramp: Array, fractions: Array) -> Array:
    """The colours, (..., 3), that lie `fractions` of the way along a ramp of evenly spaced stops."""
    stops = np.linspace(0, 1, len(ramp))
    return np.stack([np.interp(fractions, stops, channel) for channel in ramp.T], axis=-1)


def srgb(linear: Array) -> Array:
    """Linear light, clamped to 0..1, through the sRGB curve."""
    linear = np.clip(linear, 0, 1)
    return np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def hue(turns: Array) -> Array:
    """Smooth, saturated colours around the wheel, with red at 0."""
    colors: Array = 0.5 + 0.5 * np.cos(2 * np.pi * (turns[..., None] - np.arange(3) / 3))
    return colors


def distinct(ids: Array) -> Array:
    """A colour for each id, the same in every frame, with neighbouring ids far apart."""
    # Multiples of these irrational numbers fill 0..1 evenly.
    turns, shade = (ids * 0.6180339887498949) % 1, (ids * 0.7548776662466927) % 1
    colors: Array = (0.25 + 0.75 * hue(turns)) * (0.65 + 0.35 * shade[..., None])
    return colors
