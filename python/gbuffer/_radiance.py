"""Radiance .hdr files."""

import math
import re
from pathlib import Path

from . import _core
from ._convert import Array
from .errors import LoadError

SUFFIXES = (".hdr", ".pic", ".rgbe")
_BRIGHTEST = 1e18
_HEADER_END = re.compile(rb"\n\r?\n")
_RESOLUTION = re.compile(rb"([-+])([XY]) +(\d{1,9}) +([-+])([XY]) +(\d{1,9}) *\r?\n")


def read_radiance(path: Path) -> Array:
    """(H, W, 4) float32 radiance, with row 0 on top."""
    if path.exists() and not path.is_file():
        raise LoadError(f"{path}: it is not a regular file")
    try:
        return _decode(path.read_bytes())
    except ValueError as error:
        raise LoadError(f"{path}: {error}") from None


def _decode(data: bytes) -> Array:
    if data.startswith(b"version https://git-lfs"):
        raise ValueError("it is a Git LFS pointer, not the image; run `git lfs pull`")
    if not data.startswith(b"#?"):
        raise ValueError("it is not a Radiance file, which starts with '#?RADIANCE'")
    end = _HEADER_END.search(data)
    size = _RESOLUTION.match(data, end.end()) if end else None
    if not end or not size or size[2] == size[5]:
        raise ValueError("its header is not followed by a size, such as '-Y 512 +X 1024'")
    exposure = _exposure(data[: end.start()])
    image = _core.decode_rgbe(data[size.end() :], int(size[3]), int(size[6]))
    if image.max() > _BRIGHTEST * exposure:
        raise ValueError(f"it holds radiance above {_BRIGHTEST:g}, so it is probably damaged")
    if exposure != 1:
        image[..., :3] /= exposure
    if size[2] == b"X":
        image = image.swapaxes(0, 1)
    signs = {size[2]: size[1], size[5]: size[4]}
    return image[:: 1 if signs[b"Y"] == b"-" else -1, :: 1 if signs[b"X"] == b"+" else -1]


def _exposure(header: bytes) -> float:
    """What the pixels have been multiplied by. Some writers put 0 for nothing."""
    variables = [(name, value.strip()) for name, _, value in (line.partition(b"=") for line in header.splitlines())]
    if any(name == b"FORMAT" and value != b"32-bit_rle_rgbe" for name, value in variables):
        raise ValueError("its FORMAT is not 32-bit_rle_rgbe; save it as RGB")
    exposure = math.prod(float(value) or 1.0 for name, value in variables if name == b"EXPOSURE")
    if not 1e-18 < exposure < 1e18:
        raise ValueError(f"its EXPOSURE of {exposure:g} is not a usable factor")
    return exposure
