"""The elements of a PLY file, ASCII or binary, as arrays."""

import re
import struct
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from .._convert import Array
from .arrays import ranges
from .source import about
from .text import tables, text_start

_BYTE_ORDERS = {"ascii": "=", "binary_little_endian": "<", "binary_big_endian": ">"}
_TYPES = {
    name: code
    for code, names in {
        "b": "char int8",
        "B": "uchar uint8",
        "h": "short int16",
        "H": "ushort uint16",
        "i": "int int32",
        "I": "uint uint32",
        "q": "int64",
        "Q": "uint64",
        "e": "half float16",
        "f": "float float32",
        "d": "double float64",
    }.items()
    for name in names.split()
}
_HEADER_END = re.compile(rb"[\r\n][ \t]*end_header[ \t]*(\r\n?|\n|\Z)", re.IGNORECASE)


class Lists(NamedTuple):
    """A list property: the length of each row's list, and their values end to end."""

    counts: Array
    values: Array


class _Property(NamedTuple):
    name: str
    type: str  # a code that both `struct` and NumPy know
    count_type: str | None = None


@dataclass
class Element:
    """The rows of one kind. An ASCII file's values are all float64; `types` has what its header declares."""

    count: int
    properties: list[_Property] = field(default_factory=list)
    scalars: dict[str, Array] = field(default_factory=dict)
    lists: dict[str, Lists] = field(default_factory=dict)

    @property
    def types(self) -> dict[str, np.dtype[Any]]:
        """Each property's declared type."""
        return {p.name: np.dtype(p.type) for p in self.properties}

    def columns(self, *spellings: str) -> Array | None:
        """The properties of the first of `spellings`, such as "x y z", that is complete, as a table."""
        for names in map(str.split, spellings):
            if all(name in self.scalars for name in names):
                table = np.column_stack([self.scalars[name] for name in names])
                return table.astype(table.dtype.newbyteorder("="), copy=False)
        return None


class Header:
    """A file's format, comments and empty elements."""

    def __init__(self, data: bytes) -> None:
        start = text_start(data)
        if not data[start : start + 64].lstrip().lower().startswith(b"ply"):
            raise ValueError("it does not begin with `ply`")
        if not (end := _HEADER_END.search(data)):
            raise ValueError("its header has no `end_header` line: is the file truncated?")
        self.size = end.end()
        self.format = ""
        self.comments: list[bytes] = []
        self.elements: list[tuple[str, Element]] = []
        for number, line in enumerate(data[start : end.start()].splitlines(), 1):
            with about(f"line {number}"):
                self._read_line(line)
        if self.format not in _BYTE_ORDERS:
            raise ValueError(f"its format is {self.format!r}, not one of {', '.join(_BYTE_ORDERS)}")

    def _read_line(self, line: bytes) -> None:
        match line.decode(errors="replace").lower().split():
            case ["format", name, *_]:
                self.format = name
            case ["comment", _, *_]:
                self.comments.append(line.split(None, 1)[-1])
            case ["element", name, count] if count.isdecimal():
                self.elements.append((name, Element(int(count))))
            case ["property", "list", count, item, name] if self.elements and {count, item} <= _TYPES.keys():
                self.elements[-1][1].properties.append(_Property(name, _TYPES[item], _TYPES[count]))
            case ["property", item, name, *_] if self.elements and item in _TYPES:
                self.elements[-1][1].properties.append(_Property(name, _TYPES[item]))
            case ["element" | "property", *_]:
                raise ValueError(f"{line[:80].decode(errors='replace')!r} is not a valid declaration")


def read_elements(data: bytes, header: Header) -> dict[str, Element]:
    """The header's elements by name, filled in."""
    if header.format == "ascii":
        # As float64, the numbers are a binary body in which every property has the same type.
        numbers = np.concatenate([np.empty(0), *(table.numbers() for table in tables(data, header.size))])
        body = _Body(numbers.view(np.uint8).data, "=", "d")
    else:
        body = _Body(memoryview(data)[header.size :], _BYTE_ORDERS[header.format], None)
    for name, element in header.elements:
        with about(f"element {name!r}"):
            body.fill(element)
    if header.format == "ascii" and body.left:
        raise ValueError(f"it has {body.left // 8} more numbers than its header declares")
    return dict(header.elements)


class _Body:
    def __init__(self, data: memoryview, byte_order: str, only_type: str | None) -> None:
        self._data, self._byte_order, self._only_type = data, byte_order, only_type
        self._offset = 0

    @property
    def left(self) -> int:
        return len(self._data) - self._offset

    def fill(self, element: Element) -> None:
        smallest_row = sum(self._dtype(p.count_type or p.type).itemsize for p in element.properties)
        if element.count * smallest_row > self.left:
            raise ValueError(f"the file is truncated, or too short for the {element.count} rows that it declares")
        if element.count and element.properties and not self._fill_uniform(element):
            self._fill_ragged(element)

    def _dtype(self, code: str) -> np.dtype[Any]:
        return np.dtype(self._byte_order + (self._only_type or code))

    def _view(self, code: str, offset: int, shape: tuple[int, ...], strides: tuple[int, ...]) -> Array:
        return np.ndarray(shape, self._dtype(code), self._data, offset, strides)

    def _fill_uniform(self, element: Element) -> bool:
        """Read the rows in place, if each one's lists are as long as the first one's."""
        offset, rows = self._offset, element.count
        stride = int(self._row_starts(element, 1)[1]) - offset
        if rows * stride > self.left:
            return False
        for name, code, count_code in element.properties:
            size = self._dtype(code).itemsize
            if count_code is None:
                element.scalars[name] = self._view(code, offset, (rows,), (stride,))
                offset += size
                continue
            counts = self._view(count_code, offset, (rows,), (stride,))
            if (counts != counts[0]).any():
                return False
            offset, length = offset + counts.itemsize, int(counts[0])
            values = self._view(code, offset, (rows, length), (stride, size))
            element.lists[name] = Lists(counts.astype(np.int32), values.reshape(-1))
            offset += length * size
        self._offset += rows * stride
        return True

    def _fill_ragged(self, element: Element) -> None:
        starts = self._row_starts(element, element.count)
        offsets, self._offset = starts[:-1], int(starts[-1])
        for name, code, count_code in element.properties:
            size = self._dtype(code).itemsize
            if count_code is None:
                element.scalars[name] = self._gather(code, offsets)
                offsets += size
                continue
            counts = self._gather(count_code, offsets).astype(np.int64)
            offsets += self._dtype(count_code).itemsize
            element.lists[name] = Lists(counts, self._gather(code, ranges(offsets, counts, size)))
            offsets += counts * size

    def _gather(self, code: str, offsets: Array) -> Array:
        places = max(len(self._data) - self._dtype(code).itemsize + 1, 0)
        values: Array = self._view(code, 0, (places,), (1,))[offsets]
        return values

    def _row_starts(self, element: Element, rows: int) -> Array:
        """Where each row begins and the last one ends. A row's place depends on the lengths of all before it."""
        lists, fixed = [], 0
        for _, code, count_code in element.properties:
            if count_code is None:
                fixed += self._dtype(code).itemsize
            else:
                count = struct.Struct(f"{self._byte_order}{fixed}x{self._only_type or count_code}")
                lists.append((count.unpack_from, count.size, self._dtype(code).itemsize))
                fixed = 0
        starts = np.empty(rows + 1, np.int64)
        data, offset, end = self._data, self._offset, len(self._data)
        for row in range(rows):
            starts[row] = offset
            for unpack, head, size in lists:
                length = unpack(data, offset)[0] if offset + head <= end else end
                if not 0 <= length <= end or length % 1:
                    raise ValueError(f"row {row} has a list of length {length}")
                offset += head + int(length) * size
            offset += fixed
            if offset > end:
                raise ValueError(f"the file is truncated: it ends in row {row} of {element.count}")
        starts[rows] = offset
        return starts
