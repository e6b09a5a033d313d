"""Draco and meshopt compression, decoded by their makers' libraries."""

import sys

import numpy as np

from ..._convert import Array
from . import schema


def decode_meshopt(data: memoryview, packed: schema.Meshopt) -> memoryview:
    """The plain bytes of a compressed buffer view."""
    if sys.version_info < (3, 11):
        raise ValueError("meshopt compression needs Python 3.11 or later; or unpack the model with `gltfpack -noq`")
    import meshopt

    try:
        rows = meshopt.decode_gltf_buffer(bytes(data), packed.count, packed.byte_stride, packed.mode, packed.filter)
    except (ValueError, RuntimeError) as error:
        raise ValueError(f"its meshopt data is damaged: {error}") from error
    return memoryview(rows.reshape(-1).view(np.uint8))


def decode_draco(data: memoryview, packed: schema.Draco) -> tuple[dict[str, Array], Array | None]:
    """The attributes of a compressed primitive by their glTF names, and its (T, 3) faces if it is a mesh."""
    import DracoPy

    try:
        decoded = DracoPy.decode(bytes(data))
    except (DracoPy.FileTypeException, ValueError, RuntimeError, MemoryError) as error:
        raise ValueError(f"its Draco data is damaged: {error}") from error
    attributes = {}
    for name, unique_id in packed.attributes.items():
        attribute = decoded.get_attribute_by_unique_id(unique_id)
        if attribute is None or attribute["data"] is None:
            raise ValueError(f"its Draco data has no attribute {unique_id}, which should hold {name}")
        attributes[name] = attribute["data"]
    return attributes, getattr(decoded, "faces", None)
