"""Decoding a model's images in the background, each once, and packing one-channel maps together."""

import io
from concurrent.futures import Future
from pathlib import Path

import numpy as np
from PIL import Image, UnidentifiedImageError

from .._convert import Array
from ..texture import Texture
from .source import BadReferenceError, Source

# Named, because Pillow would otherwise hand a PostScript file to Ghostscript.
_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "PPM", "WEBP", "TIFF", "DDS", "PSD", "TGA")


def decode(file: Path | memoryview) -> Texture:
    """The image in a file or in memory. Raises ValueError if there is none."""
    try:
        with Image.open(file if isinstance(file, Path) else io.BytesIO(file), formats=_FORMATS) as image:
            return Texture(image)
    except UnidentifiedImageError as error:
        raise ValueError(f"it is none of {', '.join(_FORMATS)}") from error
    except (OSError, SyntaxError, EOFError, NotImplementedError, Image.DecompressionBombError) as error:
        raise ValueError(str(error)) from error


class ImageFiles:
    """The image files that a model names. Those that cannot be had give a warning."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._jobs: dict[Path, Future[Texture]] = {}

    def start(self, name: str, beside: Path | None = None) -> Future[Texture] | None:
        """Begin to decode an image, so that it is ready when `get` asks for it."""
        try:
            path = self._source.find_asset(name, beside)
        except BadReferenceError as error:
            self._source.warn(f"the texture {error}")
            return None
        if path not in self._jobs:
            self._jobs[path] = self._source.pool.submit(decode, path)
        return self._jobs[path]

    def get(self, name: str, beside: Path | None = None) -> Texture | None:
        """The image called `name`, relative to `beside` or else to the model's folder."""
        job = self.start(name, beside)
        try:
            return job.result() if job else None
        except ValueError as error:
            self._source.warn(f"the texture {name!r} cannot be read: {error}")
            return None


def is_grey(texture: Texture) -> bool:
    """Whether a sample of its texels have no colour, give or take JPEG's noise."""
    sample = _bytes_of(texture)[::4, ::4, :3]
    return bool(np.ptp(sample, axis=2).max() < 16)


def channel_of(texture: Texture, *, alpha: bool) -> Array:
    """The (H, W) bytes of a one-channel map: its grey or, if `alpha` is set and it is not all opaque, its alpha."""
    pixels = _bytes_of(texture)
    return pixels[..., 3 if alpha and pixels[..., 3].min() < 255 else 0]


def merge_channels(base: Texture | None, maps: dict[int, Texture | None]) -> Texture | None:
    """`base`, or white, with channels replaced by one-channel maps, at the largest of their sizes."""
    channels = {index: channel_of(texture, alpha=index == 3) for index, texture in maps.items() if texture}
    if not channels:
        return base
    textures = [texture for texture in (base, *maps.values()) if texture]
    size = max(texture.image.shape[1::-1] for texture in textures)
    # Bands are resized apart, since Pillow would weigh an RGBA image's colours by its alpha.
    layers = (dict(enumerate(np.moveaxis(_bytes_of(base), 2, 0))) if base else {}) | channels
    bands = [Image.fromarray(layers[i]).resize(size) if i in layers else Image.new("L", size, 255) for i in range(4)]
    return Texture(Image.merge("RGBA", bands), wrap=textures[0].wrap, transform=textures[0].transform)


def _bytes_of(texture: Texture) -> Array:
    pixels = texture.image
    return pixels if pixels.dtype == np.uint8 else (pixels.clip(0, 1) * 255).round().astype(np.uint8)
