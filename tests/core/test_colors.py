"""Colours come back as they went in, and tone curves follow their definitions."""

import numpy as np
import pytest

import gbuffer as gb
from helpers import byte_difference, place, quad

BYTES = np.arange(256, dtype=np.uint8).reshape(16, 16)
RAMP = np.dstack([BYTES, BYTES[::-1], BYTES.T])
CAMERA = gb.Camera.orthographic((0, 0, 1), (0, 0, 0), view_height=2, width=16, height=16)


def encode(linear):
    linear = np.clip(linear, 0, 1)
    return np.round(255 * np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055))


@pytest.mark.parametrize("pipeline", ["deferred", "forward"])
def test_every_unlit_colour_returns_as_its_byte(pipeline):
    scene = gb.Scene()
    for row, column in np.ndindex(16, 16):
        material = gb.Material(color=f"#{RAMP[row, column].tobytes().hex()}", unlit=True)
        scene.add(quad(1 / 16), material, place(((column - 7.5) / 8, (7.5 - row) / 8, 0)))
    assert np.array_equal(gb.render(scene, CAMERA, pipeline=pipeline).color, RAMP)


@pytest.mark.parametrize("filter", ["nearest", "linear"])
def test_every_unlit_texel_returns_as_its_byte(filter):
    scene = gb.Scene()
    scene.add(quad(), gb.Material(color=(1, 1, 1), color_texture=gb.Texture(RAMP, filter=filter), unlit=True))
    assert np.array_equal(gb.render(scene, CAMERA).color, RAMP)


@pytest.mark.parametrize("tonemap", [None, "neutral", "aces"])
def test_the_background_is_exact(tonemap):
    scene = gb.Scene()
    for value in RAMP.reshape(-1, 3):
        scene.background = value
        assert (gb.render(scene, CAMERA, "color", tonemap=tonemap, exposure=2.5).color == value).all()
    assert np.array_equal(gb.render(scene, CAMERA, background=RAMP, tonemap=tonemap, exposure=0.3).color, RAMP)


def neutral(c):
    least = c.min(axis=-1, keepdims=True)
    c = c - np.where(least < 0.08, least - 6.25 * least**2, 0.04)
    peak = c.max(axis=-1, keepdims=True)
    new_peak, blend = 1 - 0.24**2 / (peak - 0.52), 1 / (0.15 * (peak - (1 - 0.24**2 / (peak - 0.52))) + 1)
    return np.where(peak < 0.76, c, blend * c * new_peak / peak + (1 - blend) * new_peak)


@pytest.mark.parametrize(("tonemap", "curve"), [(None, lambda c: c), ("neutral", neutral)])
def test_exposure_and_tone_curves(tonemap, curve):
    radiance = np.random.default_rng(0).random((16, 16, 3)) ** 3 * 4
    scene = gb.Scene(background=(0.2, 0.3, 0.4), ambient=0)
    scene.add(quad(), gb.Material(emission=(1, 1, 1), emission_texture=gb.Texture(radiance, filter="nearest")))
    frame = gb.render(scene, CAMERA, ("color", "hdr"), tonemap=tonemap, exposure=0.7)
    np.testing.assert_allclose(frame.hdr, radiance, rtol=1e-6)
    difference = byte_difference(frame.color, encode(curve(0.7 * radiance)))
    assert difference.max() <= 1
    assert difference.mean() < 0.01


def test_aces_rises_from_black_to_white_and_keeps_greys():
    scene = gb.Scene(ambient=0)
    levels = np.geomspace(1e-3, 50, 256).reshape(16, 16)
    scene.add(quad(), gb.Material(emission=(1, 1, 1), emission_texture=gb.Texture(levels, filter="nearest")))
    color = gb.render(scene, CAMERA, tonemap="aces").color.reshape(-1, 3).astype(int)
    assert (np.diff(color[:, 1]) >= 0).all()
    assert np.ptp(color, axis=1).max() <= 1
    assert (color[0, 1], color[-1, 1]) == (0, 255)


def test_vertex_colours_and_node_colours_multiply():
    scene = gb.Scene()
    node = scene.add(quad(colors=np.full((4, 3), 188, np.uint8)))
    node.color = (1, 0.5, 0)
    np.testing.assert_allclose(gb.render(scene, CAMERA, "albedo").albedo[8, 8], [0.5029, 0.2514, 0], atol=5e-4)
