"""Every colour type and bit depth of PNG is the same texture as its RGBA form."""

import struct
import zlib

import numpy as np
import pytest

import gbuffer as gb
from helpers import byte_difference, quad

GREY, RGB, PALETTE, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6
CHANNELS = {GREY: 1, RGB: 3, PALETTE: 1, GREY_ALPHA: 2, RGBA: 4}
DEPTHS = {GREY: (1, 2, 4, 8, 16), RGB: (8, 16), PALETTE: (1, 2, 4, 8), GREY_ALPHA: (8, 16), RGBA: (8, 16)}
SIDE = 5  # so that rows of small samples end inside a byte


def png(kind, depth, samples, chunks):
    bits = samples[..., None] >> np.arange(depth)[::-1] & 1
    rows = np.pad(np.packbits(bits.reshape(SIDE, -1), axis=1), [(0, 0), (1, 0)])  # each with no filter
    header = struct.pack(">IIBBBBB", SIDE, SIDE, depth, kind, 0, 0, 0)
    chunks = {b"IHDR": header, **chunks, b"IDAT": zlib.compress(rows.tobytes()), b"IEND": b""}
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        for name, data in chunks.items()
    )


def example(kind, depth, keyed):
    """A file, and its RGBA bytes. `keyed` adds the chunk that makes some colours transparent."""
    random = np.random.default_rng(depth)
    samples, chunks = random.integers(0, 2**depth, (SIDE, SIDE, CHANNELS[kind])), {}
    values = samples >> 8 if depth == 16 else samples * 255 // (2**depth - 1)
    rgba = np.full((SIDE, SIDE, 4), 255, np.uint8)
    if kind == PALETTE:
        palette = random.integers(0 if keyed else (0, 0, 0, 255), 256, (2**depth, 4)).astype(np.uint8)
        rgba, chunks[b"PLTE"], key = palette[samples[..., 0]], palette[:, :3].tobytes(), palette[:, 3].tobytes()
    elif kind in (GREY, RGB):
        brightest = max(samples.reshape(SIDE**2, -1), key=sum)
        rgba[..., :3], key = values, brightest.astype(">u2").tobytes()
        rgba[(samples == brightest).all(axis=2) & keyed, 3] = 0
    else:
        rgba[..., :3], rgba[..., 3] = values[..., :-1], values[..., -1]
    return png(kind, depth, samples, {**chunks, b"tRNS": key} if keyed else chunks), rgba


def drawn(texture):
    scene = gb.Scene()
    scene.add(quad(), gb.Material(color=1, unlit=True, color_texture=texture, alpha_mode="blend"))
    camera = gb.Camera.orthographic((0, 0, 1), (0, 0, 0), view_height=2, width=SIDE, height=SIDE)
    return gb.render(scene, camera, ("color", "alpha"))


@pytest.mark.parametrize(
    ("kind", "depth", "keyed"),
    [(kind, depth, keyed) for kind in DEPTHS for depth in DEPTHS[kind] for keyed in {False, kind <= PALETTE}],
)
def test_it_equals_its_rgba_form(tmp_path, kind, depth, keyed):
    file, rgba = example(kind, depth, keyed)
    (tmp_path / "a.png").write_bytes(file)
    frame = drawn(tmp_path / "a.png")
    assert byte_difference(frame.color, drawn(rgba).color).max() <= (depth == 16)
    assert frame.alpha * 255 == pytest.approx(rgba[..., 3], abs=0.01)
