"""The array functions, beside OpenCV and SciPy."""

from functools import partial
from typing import Any

import cv2
import numpy as np
from scipy import ndimage

import gbuffer as gb
from benchmarks.features import LARGE, Run, Size, case, target
from benchmarks.features.common import cameras, still_life


def _frame(size: Size) -> gb.Frame:
    return gb.render(still_life(), cameras(size)[0], outputs=("hdr", "depth"))


def blur(size: Size, *, sigma: float, method: Any = "gaussian") -> Run:
    """Ours, on RGB float32."""
    return partial(gb.blur, _frame(size).hdr, sigma, method=method)


def opencv_blur(size: Size, *, sigma: float) -> Run:
    """OpenCV's, with the same edges."""
    return partial(cv2.GaussianBlur, _frame(size).hdr, (0, 0), sigma, borderType=cv2.BORDER_REPLICATE)


def scipy_blur(size: Size, *, sigma: float) -> Run:
    """SciPy's, with the same edges."""
    return partial(ndimage.gaussian_filter, _frame(size).hdr, (sigma, sigma, 0), mode="nearest")


for sigma in (0.5, 2, 8, 16, 32):
    ours = f"arrays/blur {sigma}"
    case(ours, size=LARGE)(partial(blur, sigma=sigma))
    case(f"{ours}, OpenCV", size=LARGE)(partial(opencv_blur, sigma=sigma))
    case(f"{ours}, SciPy", size=LARGE)(partial(scipy_blur, sigma=sigma))
    target(ours, at_most={f"{ours}, SciPy": 1})
    if sigma >= 16:
        target(ours, at_most={f"{ours}, OpenCV": 0.5})

for method in ("box", "mip", "kawase"):
    case(f"arrays/blur 16, {method}")(partial(blur, sigma=16, method=method))


@case("arrays/unproject")
def unproject(size: Size) -> Run:
    """Depth to world points."""
    frame = _frame(size)
    return partial(gb.unproject, frame.depth, frame.camera)


@case("arrays/unproject, OpenCV")
def depth_to_3d(size: Size) -> Run:
    """Depth to points in the camera's frame only."""
    frame = _frame(size)
    return partial(cv2.depthTo3d, frame.depth, frame.camera.to_opencv()[0].astype(np.float32))


@case("arrays/normals from depth")
def normals_from_depth(size: Size) -> Run:
    """Depth to world normals."""
    frame = _frame(size)
    return partial(gb.normals_from_depth, frame.depth, frame.camera)


target("arrays/unproject", at_most={"arrays/unproject, OpenCV": 1})
