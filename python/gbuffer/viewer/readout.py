"""Every buffer's value at one point of the picture, as text."""

from collections.abc import Mapping

import numpy as np

from .._convert import Array


def _pixel(buffer: Array, u: float, v: float) -> tuple[int, int]:
    height, width = buffer.shape[:2]
    return int(np.clip(v * height, 0, height - 1)), int(np.clip(u * width, 0, width - 1))


def _text(value: Array) -> str:
    """Adding 0.0 drops the sign of a negative zero."""
    return " ".join(f"{item + 0.0:.5g}" if isinstance(item, float) else str(item) for item in np.ravel(value).tolist())


def readout(frame: Mapping[str, Array], u: float, v: float) -> list[tuple[str, str]]:
    """(name, value) rows for the point (u, v), each from 0 to 1 with the origin at the top left."""
    row, column = _pixel(frame["color"], u, v)
    values = [(name, _text(buffer[_pixel(buffer, u, v)])) for name, buffer in frame.items()]
    return [("row, column", f"{row} {column}"), *values]
