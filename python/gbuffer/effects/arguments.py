"""What the effects' arguments have in common."""

import math

from .. import _convert
from ..texture import ImageLike, Texture, texture_of


def linear_texture(image: ImageLike, name: str) -> Texture:
    """A clamped texture of linear colours, since samplers decode nothing. Files and integers are sRGB."""
    texture = texture_of(image, name)
    rgba = texture.image / (255 if texture.image.dtype == "uint8" else 1)
    if texture._read("image")._get("encoded"):
        rgba[..., :3] = _convert.srgb_to_linear(rgba[..., :3])
    return Texture(rgba, wrap="clamp", filter="nearest" if texture.filter == "nearest" else "linear")


def amount(value: float, name: str, most: float = math.inf) -> float:
    """A number from 0 to `most`."""
    number = _convert.number(value, name)
    if not 0 <= number <= most:
        raise ValueError(f"{name} must be {'0 or more' if math.isinf(most) else f'from 0 to {most:g}'}, not {number:g}")
    return number
