"""The fields of the core's camera that describe its lens, from each way of giving one."""

import math

import numpy as np
from numpy.typing import ArrayLike

from . import _convert


def centred(view_height: float, width: int, height: int) -> dict[str, object]:
    """Intrinsics with square pixels, for a view of this height: in scene units, or at a depth of 1 in perspective."""
    rows, columns = _convert.number(height, "height"), _convert.number(width, "width")
    return {"fx": rows / view_height, "fy": rows / view_height, "cx": (columns - 1) / 2, "cy": (rows - 1) / 2}


def from_fov(fov_y_degrees: float, width: int, height: int) -> dict[str, object]:
    if not 0 < _convert.number(fov_y_degrees, "fov_y_degrees") < 180:
        raise ValueError(f"fov_y_degrees must be above 0 and below 180, not {fov_y_degrees}")
    return centred(2 * math.tan(math.radians(fov_y_degrees) / 2), width, height)


def from_matrix(K: ArrayLike, pixel_center: float) -> dict[str, object]:
    (fx, skew, cx), (lower, fy, cy), last = _convert.shaped(K, "K", (3, 3)).tolist()
    if not np.allclose([lower, *last], [0, 0, 0, 1]) or fx <= 0 or fy <= 0:
        raise ValueError("K must be [[fx, skew, cx], [0, fy, cy], [0, 0, 1]] with fx and fy above 0; is it transposed?")
    shift = _convert.number(pixel_center, "pixel_center")
    return {"fx": fx, "fy": fy, "cx": cx - shift, "cy": cy - shift, "skew": skew}


def from_coefficients(distortion: ArrayLike | None, fisheye: bool) -> dict[str, object]:
    given = _convert.numeric(np.zeros(4) if distortion is None else distortion, "distortion").ravel()
    values = _convert.shaped(given, "distortion", given.shape)
    if fisheye and len(values) != 4:
        raise ValueError(f"a fisheye's distortion is (k1, k2, k3, k4), not {len(values)} numbers")
    if len(values) < 4 or values[8:].any():
        raise ValueError(
            f"distortion must be 4 to 8 numbers, (k1, k2, p1, p2[, k3[, k4, k5, k6]]), not {len(values)}; "
            "OpenCV's thin-prism and tilt terms are not supported"
        )
    model = "fisheye" if fisheye else "distorted" if values.any() else "none"
    return {"lens": model, "distortion": np.concatenate([values, np.zeros(4)])[:8]}


def all_around(width: int, height: int) -> dict[str, object]:
    """Intrinsics that take longitude and latitude, in radians, to pixels."""
    lens = centred(math.pi, width, height)
    return {**lens, "fx": _convert.number(width, "width") / (2 * math.pi), "lens": "equirectangular"}
