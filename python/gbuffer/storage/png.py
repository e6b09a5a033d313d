"""8-bit PNG, deflated by ISA-L. Pillow's encoder takes about as long as the render."""

import struct

import numpy as np
from isal import isal_zlib

from gbuffer._convert import Array

SIGNATURE = b"\x89PNG\r\n\x1a\n"
COLOR_TYPES = {1: 0, 3: 2, 4: 6}  # by the number of channels
UP_FILTER = 2


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", isal_zlib.crc32(data, isal_zlib.crc32(kind)))


def encode_png(pixels: Array) -> bytes:
    """The file for an (H, W), (H, W, 3) or (H, W, 4) uint8 array."""
    height, width, channels = np.atleast_3d(pixels).shape
    rows = pixels.reshape(height, -1)
    filtered = np.empty((height, 1 + width * channels), np.uint8)
    filtered[:, 0], filtered[0, 1:] = UP_FILTER, rows[0]
    np.subtract(rows[1:], rows[:-1], out=filtered[1:, 1:])
    header = struct.pack(">IIBBBBB", width, height, 8, COLOR_TYPES[channels], 0, 0, 0)
    chunks = {b"IHDR": header, b"IDAT": isal_zlib.compress(filtered.data), b"IEND": b""}
    return SIGNATURE + b"".join(_chunk(kind, data) for kind, data in chunks.items())
