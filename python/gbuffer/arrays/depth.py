"""Reconstruction from depth arrays. It runs in C and needs no driver."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _convert, _core
from ..camera import Camera


def _depth_image(depth: ArrayLike, camera: Camera) -> NDArray[np.float32]:
    image = _convert.contiguous(depth, "depth", np.float32)
    size = (_convert.instance(camera, Camera, "camera").height, camera.width)
    if image.shape != size:
        raise ValueError(f"depth must have the camera's shape (height, width) = {size}, not {image.shape}")
    return image


def _scale(depth_scale: float) -> float:
    if not _convert.number(depth_scale, "depth_scale") > 0:
        raise ValueError(f"depth_scale must be above 0, not {depth_scale}; a frame has its own as frame.depth_scale")
    return float(depth_scale)


def unproject(depth: ArrayLike, camera: Camera) -> NDArray[np.float32]:
    """(H, W) depth to (H, W, 3) world positions; NaN where depth is 0 or not finite, or a lens sees nothing."""
    image = _depth_image(depth, camera)
    positions = np.empty((*image.shape, 3), np.float32)
    _core.unproject(camera, image, positions)
    return positions


def normals_from_depth(depth: ArrayLike, camera: Camera) -> NDArray[np.float32]:
    """(H, W) depth to (H, W, 3) unit world normals that face the camera; 0 where depth is 0 or not finite.

    On each axis it uses the side where two neighbours best predict the pixel, so edges and creases stay right on any
    face that is at least three pixels wide.
    """
    image = _depth_image(depth, camera)
    normals = np.empty((*image.shape, 3), np.float32)
    _core.normals_from_depth(camera, image, normals)
    return normals


def linearize_depth(raw_depth: ArrayLike, camera: Camera) -> NDArray[np.float32]:
    """Reversed-Z values of any shape to depth along the view axis; 0 stays 0."""
    raw = _convert.contiguous(raw_depth, "raw_depth", np.float32)
    depth = np.empty_like(raw)
    _core.linearize_depth(_convert.instance(camera, Camera, "camera"), raw, depth)
    return depth


def encode_depth_normals(depth: ArrayLike, view_normal: ArrayLike, depth_scale: float) -> NDArray[np.uint8]:
    """Packs (H, W) depth and (H, W, 3) view-space normals as Unity's (H, W, 4) depth-normals texture.

    RG is the stereographic normal. BA is depth / `depth_scale` in 65,025 steps. Empty pixels are all zeros.
    """
    depths = _convert.contiguous(depth, "depth", np.float32)
    normals = _convert.contiguous(view_normal, "view_normal", np.float32)
    if normals.shape != (*depths.shape, 3):
        raise ValueError(f"view_normal must have shape {(*depths.shape, 3)} to match depth, not {normals.shape}")
    packed = np.empty((*depths.shape, 4), np.uint8)
    _core.convert_depth_normals(depths, normals, packed, _scale(depth_scale), True)
    return packed


def decode_depth_normals(packed: ArrayLike, depth_scale: float) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Unpacks (H, W, 4) uint8 into (depth, view_normal); both are 0 where it is empty."""
    values = _convert.numeric(packed, "packed")
    if values.shape[-1:] != (4,) or values.dtype.kind not in "iu" or (values != values.astype(np.uint8)).any():
        raise ValueError(f"packed must be (..., 4) bytes, not {values.shape} {values.dtype}")
    depth, normals = np.empty(values.shape[:-1], np.float32), np.empty((*values.shape[:-1], 3), np.float32)
    _core.convert_depth_normals(
        depth, normals, _convert.contiguous(values, "packed", np.uint8), _scale(depth_scale), False
    )
    return depth, normals
