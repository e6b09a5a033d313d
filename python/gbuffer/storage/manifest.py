"""The small JSON file that says what a saved frame holds."""

from pathlib import Path
from typing import Annotated

import msgspec

from gbuffer.errors import LoadError
from gbuffer.storage.atomic import write_json
from gbuffer.storage.camera_record import CameraRecord

MANIFEST_NAME = "frame.json"
VERSION = 1


class BufferRecord(msgspec.Struct):
    """Where one buffer is, and what to expect there. The file is always directly inside the frame's folder."""

    name: str
    file: Annotated[str, msgspec.Meta(pattern=r"^[A-Za-z0-9_-]+\.(png|npy|npz|exr)\Z")]
    dtype: str
    shape: tuple[int, ...]


class Versioned(msgspec.Struct):
    """The part of a manifest that every version has."""

    version: int


class Manifest(Versioned):
    """Version 1 of the format."""

    camera: CameraRecord
    depth_scale: float | None
    buffers: list[BufferRecord]


def write_manifest(folder: Path, manifest: Manifest) -> None:
    """Write the manifest, which marks the frame in `folder` as complete."""
    write_json(folder / MANIFEST_NAME, msgspec.to_builtins(manifest))


def is_saved(folder: Path) -> bool:
    """Whether `folder` holds a complete frame."""
    return (folder / MANIFEST_NAME).is_file()


def read_manifest(folder: Path) -> Manifest:
    """The manifest of the frame saved in `folder`."""
    path = folder / MANIFEST_NAME
    if not is_saved(folder):
        raise FileNotFoundError(f"{folder} holds no complete saved frame: it has no {MANIFEST_NAME}")
    try:
        text = path.read_text(encoding="utf-8-sig")
        version = msgspec.json.decode(text, type=Versioned).version
        if version != VERSION:
            raise LoadError(f"{path} has format version {version}, and this gbuffer reads {VERSION}; upgrade gbuffer")
        return msgspec.json.decode(text, type=Manifest)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise LoadError(f"{path} is not a saved frame's manifest: {error}") from error
