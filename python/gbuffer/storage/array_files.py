"""One array to one PNG, EXR, NPZ or NPY file and back, bit for bit."""

import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from isal import isal_zlib
from PIL import Image

from gbuffer._convert import Array
from gbuffer.storage.png import encode_png

FORMATS = ("npz", "npy", "exr")


def _write_png(path: Path, array: Array) -> None:
    path.write_bytes(encode_png(array * np.uint8(255) if array.dtype == bool else array))


def _read_png(path: Path, dtype: np.dtype[Any]) -> Array:
    with Image.open(path, formats=["PNG"]) as image:
        return np.array(image) != 0 if dtype == np.bool_ else np.array(image)


def _write_npy(path: Path, array: Array) -> None:
    with path.open("wb") as file:
        np.save(file, array, allow_pickle=False)


def _read_npy(path: Path, _: np.dtype[Any]) -> Array:
    return np.asarray(np.load(path))


def _write_npz(path: Path, array: Array) -> None:
    archive = zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with archive, archive.open("array.npy", "w", force_zip64=True) as file:
        # zlib takes several times as long as the render. zipfile has no public way to choose another deflater.
        file._compressor = isal_zlib.compressobj(wbits=-15)  # type: ignore[attr-defined]
        np.save(file, array, allow_pickle=False)


def _read_npz(path: Path, _: np.dtype[Any]) -> Array:
    with path.open("rb") as file, np.load(file) as archive:
        return np.asarray(archive["array"])


def _openexr() -> Any:
    try:
        import OpenEXR
    except ImportError as error:
        raise ImportError('EXR files need the OpenEXR package: pip install "gbuffer[exr]"') from error
    return OpenEXR


def _write_exr(path: Path, array: Array) -> None:
    exr = _openexr()
    bits = array.view(np.uint32) if array.dtype == np.int32 else array  # EXR has no signed integers
    planes = {"Y": bits} if bits.ndim == 2 else dict(zip("RGBA", np.moveaxis(bits, 2, 0), strict=False))
    header = {"type": exr.scanlineimage, "compression": exr.ZIP_COMPRESSION}
    try:
        exr.File(header, {name: np.ascontiguousarray(plane) for name, plane in planes.items()}).write(str(path))
    except RuntimeError as error:
        raise OSError(f"cannot write an EXR file in {path.parent}: {error}") from error


def _read_exr(path: Path, dtype: np.dtype[Any]) -> Array:
    channels = _openexr().File(str(path), separate_channels=True).channels()
    planes = [channels[name].pixels for name in "YRGBA" if name in channels]
    return np.asarray(planes[0] if "Y" in channels else np.stack(planes, axis=-1)).view(dtype)


class Codec(NamedTuple):
    """How to write one kind of file, and how to read it given the dtype that was written."""

    write: Callable[[Path, Array], None]
    read: Callable[[Path, np.dtype[Any]], Array]


CODECS = {
    ".png": Codec(_write_png, _read_png),
    ".npy": Codec(_write_npy, _read_npy),
    ".npz": Codec(_write_npz, _read_npz),
    ".exr": Codec(_write_exr, _read_exr),
}


def check_format(format: str) -> None:
    """Raise unless `format` can be written here."""
    if format not in FORMATS:
        raise ValueError(f"format must be one of {FORMATS}, not {format!r}; 8-bit buffers are always saved as PNG")
    if format == "exr":
        _openexr()


def suffix_for(array: Array, format: str) -> str:
    """PNG for an 8-bit picture, else `format` if that can hold the array, else NPZ."""
    if array.dtype in (np.uint8, bool) and array.shape[2:] in ((), (3,), (4,)):
        return ".png" if array.dtype == np.uint8 or array.ndim == 2 else ".npz"
    fits_exr = array.dtype in (np.float32, np.int32) and array.shape[2:] in ((), (2,), (3,), (4,))
    return ".npz" if format == "exr" and not fits_exr else f".{format}"
