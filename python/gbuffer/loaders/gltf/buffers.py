"""glTF's binary data: buffers, buffer views and accessors, with every range checked before it is read."""

import base64
import os
from pathlib import Path
from urllib.parse import unquote, unquote_to_bytes

import numpy as np

from ..._convert import Array
from ..arrays import checked_indices, normalized
from ..source import Source, about
from . import schema
from .compression import decode_meshopt
from .schema import item, meaning

# Sparse accessors, compression and reuse all let a small file describe a vast scene. This much is believed.
FREE_BYTES = 256 << 20
MOST_EXPANSION = 256

_DTYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def embedded(uri: str) -> memoryview | None:
    """The bytes of a data URI, or None for any other URI."""
    if uri[:5].lower() != "data:":
        return None
    header, _, payload = uri.partition(",")
    data = unquote_to_bytes(payload)
    with about("its data URI is damaged"):
        return memoryview(base64.b64decode(data + b"==") if header.lower().endswith(";base64") else data)


def file_name(uri: str, source: Source) -> str:
    """The file that a URI names. Some exporters do not escape a `%` in a name."""
    name = unquote(uri)
    return uri if os.path.exists(source.folder / uri) and not os.path.exists(source.folder / name) else name


class Buffers:
    """Reads a document's binary data, on first use."""

    def __init__(self, document: schema.Document, binary: memoryview | None, source: Source) -> None:
        self._document, self._binary, self._source = document, binary, source
        self._files: dict[Path, memoryview] = {}
        self._buffers: dict[int, memoryview] = {}
        self._views: dict[int, memoryview] = {}
        self._accessors: dict[int, Array] = {}
        self._allowance = FREE_BYTES + MOST_EXPANSION * len(source.data)

    def spend(self, size: int) -> None:
        """Account for `size` bytes that are about to be allocated."""
        if size > self._allowance:
            raise ValueError(
                f"it would take {size} more bytes, which this file cannot hold: "
                f"a model may expand to {FREE_BYTES >> 20} MiB plus {MOST_EXPANSION} times its size"
            )
        self._allowance -= size

    def view(self, index: int) -> memoryview:
        """The bytes of a buffer view, decompressed."""
        if index not in self._views:
            view = item(self._document.buffer_views, index, "buffer view")
            with about(f"buffer view {index}"):
                self._views[index] = self._read_view(view)
        return self._views[index]

    def accessor(self, index: int, *types: str) -> Array:
        """An accessor of one of `types`, as a (count, components) array: floats if it is normalised."""
        accessor = item(self._document.accessors, index, "accessor")
        with about(f"accessor {index}"):
            if accessor.type not in types:
                raise ValueError(f"it is {accessor.type} where {' or '.join(types)} is needed")
            if index not in self._accessors:
                values = self._read_accessor(accessor)
                self._accessors[index] = normalized(values) if accessor.normalized else values
        return self._accessors[index]

    def _read_accessor(self, accessor: schema.Accessor) -> Array:
        dtype, width = np.dtype(meaning(_DTYPES, accessor.component_type, "component type")), _WIDTHS[accessor.type]
        size = accessor.count * width * 4
        if accessor.buffer_view is None:
            self.spend(size)
            values = np.zeros((accessor.count, width), dtype)
        else:
            values = self._elements(accessor.buffer_view, accessor.byte_offset, accessor.count, width, dtype)
            self.spend(size if accessor.sparse or accessor.normalized else 0)
        if sparse := accessor.sparse:
            where, what = sparse.indices, sparse.values
            with about("its sparse part"):
                index_type = np.dtype(meaning(_DTYPES, where.component_type, "component type"))
                rows = self._elements(where.buffer_view, where.byte_offset, sparse.count, 1, index_type)
                values = values.copy()
                values[checked_indices(rows[:, 0], accessor.count)] = self._elements(
                    what.buffer_view, what.byte_offset, sparse.count, width, dtype
                )
        return values

    def _elements(self, view: int, offset: int, count: int, width: int, dtype: np.dtype[np.generic]) -> Array:
        data, size = self.view(view), width * dtype.itemsize
        stride = self._document.buffer_views[view].byte_stride or size
        if stride < size:
            raise ValueError(f"its elements take {size} bytes, but buffer view {view} has a stride of {stride}")
        end = offset + (stride * (count - 1) + size if count else 0)
        if end > len(data):
            raise ValueError(f"its {count} elements end at byte {end}, but buffer view {view} has {len(data)} bytes")
        return np.ndarray((count, width), dtype, data, offset, (stride, dtype.itemsize))

    def _read_view(self, view: schema.BufferView) -> memoryview:
        packed = view.extensions.EXT_meshopt_compression or view.extensions.KHR_meshopt_compression
        if packed is None:
            return self._range(view.buffer, view.byte_offset, view.byte_length)
        data = self._range(packed.buffer, packed.byte_offset, packed.byte_length)
        if packed.count * packed.byte_stride > view.byte_length:
            raise ValueError(f"{packed.count} elements of {packed.byte_stride} bytes exceed its {view.byte_length}")
        self.spend(packed.count * packed.byte_stride)
        return decode_meshopt(data, packed)

    def _range(self, index: int, offset: int, length: int) -> memoryview:
        if index not in self._buffers:
            buffer = item(self._document.buffers, index, "buffer")
            with about(f"buffer {index}"):
                self._buffers[index] = self._read_buffer(index, buffer)
        data = self._buffers[index]
        if offset + length > len(data):
            raise ValueError(f"it ends at byte {offset + length}, but buffer {index} has {len(data)} bytes")
        return data[offset : offset + length]

    def _read_buffer(self, index: int, buffer: schema.Buffer) -> memoryview:
        if buffer.uri is not None:
            data = embedded(buffer.uri)
            data = self._read_file(buffer.uri) if data is None else data
        elif index == 0 and self._binary is not None:
            data = self._binary
        else:
            raise ValueError("it has no URI, and no binary chunk stands for it")
        if len(data) < buffer.byte_length:
            raise ValueError(f"it is truncated: {buffer.byte_length} bytes are declared, and it has {len(data)}")
        return data[: buffer.byte_length]

    def _read_file(self, uri: str) -> memoryview:
        path = self._source.find_buffer(file_name(uri, self._source))
        if path not in self._files:
            self._files[path] = memoryview(path.read_bytes())
            self._allowance += MOST_EXPANSION * len(self._files[path])
        return self._files[path]
