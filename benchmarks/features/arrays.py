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


for sigma in (0.1, 0.3, 0.5, 1, 2, 8, 16, 32):
    ours = f"arrays/blur {sigma}"
    case(ours, size=LARGE)(partial(blur, sigma=sigma))
    case(f"{ours}, OpenCV", size=LARGE)(partial(opencv_blur, sigma=sigma))
    case(f"{ours}, SciPy", size=LARGE)(partial(scipy_blur, sigma=sigma))
    target(ours, at_most={f"{ours}, SciPy": 1})
    if sigma >= 16:
        target(ours, at_most={f"{ours}, OpenCV": 0.5})

for method in ("gaussian", "box", "mip", "kawase"):
    case(f"arrays/blur 16, {method}")(partial(blur, sigma=16, method=method))


@case("arrays/blur 2, uint8")
def blur_bytes(size: Size) -> Run:
    """A photo."""
    return partial(gb.blur, gb.render(still_life(), cameras(size)[0]).color, 2)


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


@case("arrays/project")
def project(size: Size) -> Run:
    """One world point for each pixel."""
    frame = _frame(size)
    return partial(frame.camera.project, gb.unproject(frame.depth, frame.camera))


@case("arrays/linearize depth")
def linearize_depth(size: Size) -> Run:
    """From reversed-Z values."""
    frame = gb.render(still_life(), cameras(size)[0], "raw_depth")
    return partial(gb.linearize_depth, frame.raw_depth, frame.camera)


@case("arrays/encode depth normals")
def encode_depth_normals(size: Size) -> Run:
    """Into four bytes a pixel."""
    frame = gb.render(still_life(), cameras(size)[0], ("depth", "view_normal"))
    return partial(gb.encode_depth_normals, frame.depth, frame.view_normal, 20)


@case("arrays/decode depth normals")
def decode_depth_normals(size: Size) -> Run:
    """And out again."""
    return partial(
        gb.decode_depth_normals, gb.render(still_life(), cameras(size)[0], "depth_normals").depth_normals, 20
    )


target("arrays/unproject", at_most={"arrays/unproject, OpenCV": 1})
