"""Images for materials and shaders."""

import os
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, Union, get_args

import numpy as np
from numpy.typing import ArrayLike

from . import _convert
from ._convert import Array
from ._part import Field, Part

if TYPE_CHECKING:
    from PIL.Image import Image

ImageLike: TypeAlias = Union[ArrayLike, "Image", "os.PathLike[str]", "Texture"]
Wrap: TypeAlias = Literal["repeat", "clamp", "mirror"]


class Pixels(Part):
    """RGBA pixels, which several textures may share."""

    _kind = "pixels"

    def __init__(self, rgba: Array, encoded: bool) -> None:
        self._write({"pixels": rgba, "encoded": encoded})


def _white_of(image: "Image") -> int:
    """The largest sample in the file of a 2-bit or 4-bit grey image that is not loaded yet; otherwise 0."""
    packings = [tile[3] for tile in getattr(image, "tile", None) or ()]
    return 3 if "L;2" in packings else 15 if "L;4" in packings else 0


def _with_byte_key(image: "Image") -> "Image":
    """Pillow turns a PNG's pixels into bytes, but not always its transparent colour."""
    key = image.info.get("transparency")
    if image.mode == "RGB" and isinstance(key, tuple) and max(key) > 255:
        key = tuple(sample >> 8 for sample in key)
    elif isinstance(key, int) and (white := _white_of(image)) >= key > 0:
        key *= 255 // white
    else:
        return image
    image = image.copy()
    image.info["transparency"] = key
    return image


def _from_pillow(image: "Image") -> Array:
    if not image.mode.startswith("I"):
        return np.asarray(image if image.mode in ("F", "RGBA") else _with_byte_key(image).convert("RGBA"))
    grey = np.asarray(image).clip(0, 65535).astype(np.uint16)  # Pillow's own conversion would clip it at 255
    opacity = np.where(grey == image.info.get("transparency", -1), 0, 65535).astype(np.uint16)
    return np.dstack([grey, opacity])


def _as_array(image: Any, name: str) -> Array:
    if isinstance(image, str | os.PathLike):
        from PIL import Image

        with Image.open(image) as opened:
            return _from_pillow(opened)
    return _from_pillow(image) if hasattr(image, "getbands") else _convert.numeric(image, name)


def _check_shape(shape: tuple[int, ...], name: str) -> None:
    if len(shape) not in (2, 3) or (len(shape) == 3 and not 1 <= shape[2] <= 4):
        raise ValueError(f"{name} must have shape (H, W) or (H, W, 1 to 4), not {shape}")
    if not all(1 <= side <= _convert.MAX_IMAGE_SIDE for side in shape):
        raise ValueError(
            f"{name} must be 1 to {_convert.MAX_IMAGE_SIDE} pixels on a side, not {shape[1]}×{shape[0]}; resize it"
        )


def _as_rgba(values: Array, name: str) -> Array:
    values = np.atleast_3d(values)
    channels = values.shape[2]
    dtype = np.uint8 if values.dtype == np.uint8 else np.float32
    if channels == 4:
        return _convert.contiguous(values, name, dtype)
    rgba = np.empty((*values.shape[:2], 4), dtype)
    with np.errstate(over="ignore"):  # the core refuses the infinities
        rgba[..., :3] = values if channels == 3 else values[..., :1]
        rgba[..., 3] = values[..., 1] if channels == 2 else 255 if dtype == np.uint8 else 1
    return rgba


def pixels_of(image: Any, name: str = "image") -> Pixels:
    """Grey, grey and alpha, RGB or RGBA. As a colour, uint8 and uint16 are sRGB and floats are linear."""
    if isinstance(image, Texture):
        return _convert.instance(image._read("image"), Pixels, name)
    values = _as_array(image, name)
    _check_shape(values.shape, name)
    encoded = values.dtype.kind == "u" and values.dtype.itemsize <= 2
    if not encoded:
        _convert.refuse_ambiguous_integers(values, name)
    elif values.dtype.itemsize == 2:
        values = values / np.float32(65535)
    try:
        return Pixels(_as_rgba(values, name), encoded)
    except ValueError as error:
        raise ValueError(str(error).replace("pixels must", f"{name} must")) from None


class ImageField(Field[Array]):
    """Takes anything that `pixels_of` does, and reads back as an (H, W, 4) array."""

    def decode(self, part: Part) -> Any:
        return part._read(self.name)._get("pixels")


class _WrapField(Field[Wrap | tuple[Wrap, Wrap]]):
    def encode(self, part: Part, value: Any) -> dict[str, object]:
        u, v = value if isinstance(value, tuple | list) and len(value) == 2 else (value, value)
        if not all(isinstance(mode, str) and mode in get_args(Wrap) for mode in (u, v)):
            raise ValueError(f"wrap must be one of {get_args(Wrap)}, or a pair of them, not {value!r}")
        return {"wrap_u": u, "wrap_v": v}

    def decode(self, part: Part) -> Any:
        u, v = part._get("wrap_u"), part._get("wrap_v")
        return u if u == v else (u, v)


def _uv_transform(value: object, name: str) -> Array:
    matrix = _convert.array(value, name)
    return matrix[:2] if matrix.shape == (3, 3) else matrix


class Texture(Part):
    """An image and how it is sampled. A material's texture slots also take the image alone.

    Args:
        image: a path, a Pillow image, an (H, W) or (H, W, 1 to 4) array, or a Texture whose pixels it then shares.
            Row 0 is v = 0. In a colour slot, files and integers are sRGB and floats are linear.
        wrap: what lies outside 0 to 1, for both axes or as (u, v).
        filter: between texels.
        mipmaps: filter when the image is shrunk.
        uv_set: 0 for the mesh's `uvs`, 1 for its `uvs2`. None is `uvs2` in a lightmap, and `uvs` elsewhere.
        transform: a (2, 3) or (3, 3) matrix applied to (u, v, 1).
    """

    _kind = "texture"
    image = ImageField(pixels_of)
    wrap = _WrapField()
    filter = Field[str]()
    mipmaps = Field[bool]()
    uv_set = Field[int | None]()
    transform = Field[Array | None](_uv_transform, optional=True)

    def __init__(
        self,
        image: ImageLike,
        *,
        wrap: Wrap | tuple[Wrap, Wrap] = "repeat",
        filter: Literal["linear", "nearest"] = "linear",
        mipmaps: bool = True,
        uv_set: int | None = None,
        transform: ArrayLike | None = None,
    ) -> None:
        self._initialise(locals())

    def __repr__(self) -> str:
        height, width, _ = self.image.shape
        return f"Texture({width}×{height} {self.image.dtype}, wrap={self.wrap!r})"


def texture_of(value: Any, name: str) -> Texture:
    if isinstance(value, Texture):
        return value
    texture = Texture.__new__(Texture)
    texture._write({"image": pixels_of(value, name)})
    return texture
