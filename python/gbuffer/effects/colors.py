"""Pictures for samplers, which unlike a material's colour slots decode nothing."""

from .. import _convert
from ..texture import ImageLike, Texture, texture_of


def linear_texture(image: ImageLike, name: str) -> Texture:
    """A clamped texture of linear colours. As in a colour slot, files and integers are sRGB."""
    texture = texture_of(image, name)
    rgba = texture.image / (255 if texture.image.dtype == "uint8" else 1)
    if texture._read("image")._get("encoded"):
        rgba[..., :3] = _convert.srgb_to_linear(rgba[..., :3])
    return Texture(rgba, wrap="clamp", filter="nearest" if texture.filter == "nearest" else "linear")
