"""A frame as a folder: a file for each buffer, a sheet for the eye, and a manifest."""

import itertools
import os
import re
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np

from gbuffer import display
from gbuffer._convert import Array
from gbuffer.errors import LoadError
from gbuffer.frame import Frame
from gbuffer.storage.array_files import CODECS, check_format, suffix_for
from gbuffer.storage.atomic import replacing
from gbuffer.storage.camera_record import camera_from, record_of
from gbuffer.storage.manifest import MANIFEST_NAME, VERSION, BufferRecord, Manifest, read_manifest, write_manifest

SHEET_NAME = "sheet.png"
LONGEST_STEM = 64


def _buffer_records(frame: Frame, format: str) -> list[BufferRecord]:
    """Give each buffer a plain file name of its own, even where the file system ignores case."""
    taken, records = {Path(SHEET_NAME).stem}, []
    for name, array in frame.items():
        plain = re.sub(r"^-|^$|[^A-Za-z0-9_-]", "_", name)[:LONGEST_STEM]
        stems = itertools.chain([plain], (f"{plain}-{count}" for count in itertools.count(2)))
        stem = next(stem for stem in stems if stem.lower() not in taken)
        taken.add(stem.lower())
        records.append(BufferRecord(name, stem + suffix_for(array, format), array.dtype.name, array.shape))
    return records


def discard_frame(folder: Path) -> None:
    """Delete the files of the frame saved in `folder`, if there is one, and no others."""
    with suppress(FileNotFoundError, LoadError):
        files = [record.file for record in read_manifest(folder).buffers]
        for name in (MANIFEST_NAME, SHEET_NAME, *files):
            (folder / name).unlink(missing_ok=True)


def save_frame(
    frame: Frame, folder: str | os.PathLike[str], *, format: str = "npz", overwrite: bool = False, sheet: bool = True
) -> list[Path]:
    """Write every buffer and the camera into `folder` without loss, and return the files' paths.

    8-bit buffers become PNG files; the others are written as `format`: "npz" (compressed), "npy" (fastest) or "exr".
    `sheet` adds a labelled picture of them all. Unless `overwrite` is true, FileExistsError is raised before anything
    is written if one of the files exists.
    """
    check_format(format)
    folder = Path(folder)
    manifest = Manifest(VERSION, record_of(frame.camera), frame.depth_scale, _buffer_records(frame, format))
    names = [*(record.file for record in manifest.buffers), *([SHEET_NAME] if sheet else []), MANIFEST_NAME]
    paths = [folder / name for name in names]
    if overwrite:
        discard_frame(folder)
    elif existing := next(filter(os.path.lexists, paths), None):
        raise FileExistsError(f"{existing} exists; choose another folder, or pass overwrite=True")

    folder.mkdir(parents=True, exist_ok=True)
    for array, path in zip(frame.values(), paths, strict=False):
        with replacing(path) as partial:
            CODECS[path.suffix].write(partial, array)
    if sheet:
        with replacing(folder / SHEET_NAME) as partial:
            display.sheet(frame).save(partial, "PNG")
    write_manifest(folder, manifest)
    return paths


def _read_buffer(folder: Path, record: BufferRecord) -> Array:
    path = folder / record.file
    if not path.is_file():
        raise LoadError(f"{path} is missing, though {MANIFEST_NAME} lists it")
    try:
        array = CODECS[path.suffix].read(path, np.dtype(record.dtype))
    except (OSError, EOFError, ValueError, TypeError, KeyError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise LoadError(f"{path} cannot be read: {error}") from error
    if (array.dtype.name, array.shape) != (record.dtype, record.shape):
        raise LoadError(f"{path} holds {array.dtype} {array.shape}, but was saved as {record.dtype} {record.shape}")
    return np.ascontiguousarray(array)


def load_frame(folder: str | os.PathLike[str]) -> Frame:
    """Read back what `frame.save(folder)` wrote, or one view of a data set: the same arrays, and the camera."""
    folder = Path(folder)
    manifest = read_manifest(folder)
    try:
        camera = camera_from(manifest.camera)
    except ValueError as error:
        raise LoadError(f"the camera in {folder / MANIFEST_NAME} is not valid: {error}") from error
    buffers = {record.name: _read_buffer(folder, record) for record in manifest.buffers}
    return Frame(buffers, camera, manifest.depth_scale)
