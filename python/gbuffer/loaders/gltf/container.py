"""Opening a .gltf or .glb file: its JSON, its binary chunk, and whether we can read it."""

import struct
from typing import TypeVar

import msgspec

from ..source import Source
from ..text import text_start
from . import schema

T = TypeVar("T")

_HEADER = struct.Struct("<4sII")
_CHUNK_HEADER = struct.Struct("<I4s")


def open_document(source: Source) -> tuple[schema.Document, memoryview | None]:
    """The parsed JSON, and a GLB's binary chunk."""
    text, binary = _chunks(source.data) if source.data.startswith(b"glTF") else (source.data, None)
    text = text[text_start(text) :].rstrip(b"\0")  # some exporters pad with zeros instead of spaces
    _check(_parse(text, schema.Requirements), source)
    return _parse(text, schema.Document), binary


def _chunks(data: bytes) -> tuple[bytes, memoryview | None]:
    if len(data) < _HEADER.size:
        raise ValueError("the file is truncated inside its header")
    _, version, length = _HEADER.unpack_from(data)
    if version != 2:
        raise ValueError(f"it is GLB version {version}, and only version 2 is supported")
    if length > len(data):
        raise ValueError(f"the file is truncated: its header declares {length} bytes, and it has {len(data)}")
    chunks: dict[bytes, memoryview] = {}
    offset = _HEADER.size
    while offset + _CHUNK_HEADER.size <= length and len(chunks) < 2:
        size, kind = _CHUNK_HEADER.unpack_from(data, offset)
        offset += _CHUNK_HEADER.size + size
        if offset > length:
            raise ValueError(f"a chunk of {size} bytes runs past the end of the file")
        chunks[kind] = memoryview(data)[offset - size : offset]
        if b"JSON" not in chunks:
            break
    if b"JSON" not in chunks:
        raise ValueError("its first chunk is not JSON")
    return bytes(chunks[b"JSON"]), chunks.get(b"BIN\0")


def _parse(text: bytes, kind: type[T]) -> T:
    try:
        # Not strict, because the specification lets an integer be written as 1.0.
        return msgspec.json.decode(text, type=kind, strict=False)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise ValueError(f"it is not valid glTF 2.0: {error}") from error


def _check(needs: schema.Requirements, source: Source) -> None:
    if needs.asset.version.split(".")[0] != "2" or needs.asset.min_version != "2.0":
        raise ValueError(f"it is glTF {needs.asset.version}, and only 2.0 is supported")
    if missing := [name for name in needs.extensions_required if name not in schema.EXTENSIONS]:
        raise ValueError(f"it requires {', '.join(missing)}, which is not supported; export the model without that")
    for name in needs.extensions_used:
        if name not in schema.EXTENSIONS:
            source.warn(f"the optional extension {name} is not supported, and is ignored")
