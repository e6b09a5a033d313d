"""STL files, binary or ASCII, as scenes: one node for each solid."""

import re

import numpy as np

from .._convert import Array
from ..scene import Scene
from .source import Source
from .surface import Surface
from .text import tables, text_start

_HEADER_BYTES = 84
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("color", "<u2")])
_DEFAULT_COLOR = re.compile(rb"COLOR=(...)", re.DOTALL)
_ASCII_START = re.compile(rb"\s*solid", re.IGNORECASE)


def read(source: Source, smooth: bool) -> Scene:
    """The scene in an STL file. Its normals are not read: they follow from the corners, and are often wrong."""
    data, colors = source.data, None
    if _is_binary(data):
        facets = _facets(data)
        positions, solids = facets["corners"].reshape(-1, 3), [("", 0)]
        colors = _colors(data[: _HEADER_BYTES - 4], facets["color"])
    else:
        positions, solids = _read_ascii(data)
    scene = Scene()
    for (name, start), (_, end) in zip(solids, [*solids[1:], ("", len(positions))], strict=True):
        if (end - start) % 3:
            raise ValueError(f"the solid {name!r} has {end - start} vertices, which do not make whole triangles")
        if end > start:
            faces = np.arange(end - start, dtype=np.int32).reshape(-1, 3)
            scene.add(Surface(positions[start:end], faces).with_colors(colors).mesh(smooth), name=name or source.name)
    return scene


def _declared_facets(data: bytes) -> int:
    return int.from_bytes(data[_HEADER_BYTES - 4 : _HEADER_BYTES], "little")


def _is_binary(data: bytes) -> bool:
    """Many binary files begin with `solid` too. But they are as long as their header says, or hold zero bytes."""
    if len(data) == _HEADER_BYTES + _declared_facets(data) * _FACET.itemsize:
        return True
    return not _ASCII_START.match(data, text_start(data)) or b"\0" in data[_HEADER_BYTES - 4 : 4 * _HEADER_BYTES]


def _facets(data: bytes) -> Array:
    if len(data) < _HEADER_BYTES:
        raise ValueError("it does not begin with `solid`, and is too short for a binary STL file")
    declared, room = _declared_facets(data), (len(data) - _HEADER_BYTES) // _FACET.itemsize
    if declared > room:
        raise ValueError(f"the file is truncated, or not STL: it declares {declared} triangles, and can hold {room}")
    # Programs that write to a pipe cannot go back to fill in the count.
    return np.frombuffer(data, _FACET, declared or room, _HEADER_BYTES)


def _colors(header: bytes, words: Array) -> Array | None:
    """Each vertex's colour, from its facet's five bits a channel.

    Materialise puts a default in the header, red in the low bits, and clears the top bit where a facet has its own.
    VisCAM and SolidView put blue in the low bits, and set the top bit.
    """
    default = _DEFAULT_COLOR.search(header)
    own = (words < 0x8000) & words.any() if default else words >= 0x8000
    if not default and not own.any():
        return None
    channels = (words[:, None] >> np.array([0, 5, 10] if default else [10, 5, 0], np.uint16)) & 31
    others = np.frombuffer(default[1] if default else b"\xe7\xe7\xe7", np.uint8)
    return np.repeat(np.where(own[:, None], (channels * 255 + 15) // 31, others).astype(np.uint8), 3, axis=0)


def _read_ascii(data: bytes) -> tuple[Array, list[tuple[str, int]]]:
    """All vertices, and each solid's name and first vertex."""
    blocks, solids, total, facets, closed = [], [("", 0)], 0, 0, False
    for table in tables(data):
        vertices, starts = table.starting("vertex"), table.starting("solid")
        before = total + np.cumsum(vertices)
        solids += [(table.rest(row).decode(errors="replace"), int(before[row])) for row in np.flatnonzero(starts)]
        blocks.append(table.columns(vertices, 3, 3))
        total += len(blocks[-1])
        facets += int(table.starting("facet").sum())
        ends = table.starting("endsolid") | table.starting("end")
        if len(marks := np.flatnonzero(ends | starts | vertices)):
            closed = bool(ends[marks[-1]])
    if not closed:
        raise ValueError("the file is truncated: it does not end with an `endsolid` line")
    if total != 3 * facets:
        raise ValueError(f"its {facets} facets have {total} vertices, and each must have three")
    return np.concatenate(blocks), solids
