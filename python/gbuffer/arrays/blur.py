"""Blurring arrays."""

import numpy as np
from numpy.typing import ArrayLike

from .. import _convert, _core
from .._convert import Array
from ..commands import BlurMethod


def blur_on(renderer: "_core.RendererHandle", image: ArrayLike, sigma: float, method: BlurMethod) -> Array:
    """`Renderer.blur`, given the renderer's handle."""
    if not isinstance(method, str):
        raise TypeError(f'method must be a name such as "gaussian", not {type(method).__name__}')
    given = _convert.numeric(image, "image")
    if given.ndim not in (2, 3):
        raise ValueError(f"image must have shape (H, W) or (H, W, C), not {given.shape}")
    if max(given.shape) > _convert.MAX_IMAGE_SIDE:  # before it is converted
        raise ValueError(f"image must have sides of 1 to {_convert.MAX_IMAGE_SIDE} pixels, not {given.shape}")
    source = _convert.contiguous(given, "image", np.uint8 if given.dtype == np.uint8 else np.float32)
    result = np.empty_like(source)
    _core.blur(renderer, source, result, _convert.number(sigma, "sigma"), method)
    return result
