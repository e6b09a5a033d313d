"""`antialias=N`."""

import numpy as np
import pytest

import gbuffer as gb
from helpers import byte_difference, place, quad, same_bits

FRONT = gb.Camera.orthographic((0, 0, 5), (0, 0, 0), view_height=32, width=32, height=32)  # a unit is a pixel
CAMERA = gb.Camera.look_at((2, 1.5, 3), (0, 0, 0), width=64, height=48)


def card(transform, background=(0, 0, 0), **material):
    scene = gb.Scene(background=background)
    scene.add(quad(8), gb.Material(**(material or {"color": (1, 1, 1), "unlit": True})), transform)
    return scene


def torus():
    scene = gb.Scene(background="#336699")
    scene.add(gb.shapes.torus(), gb.Material(color="#e8b84a"))
    return scene


@pytest.mark.parametrize("samples", [2, 3, 4, 5, 8, 16, 64])
def test_coverage_of_level_and_upright_edges_has_every_step(samples):
    for x, y in [(0.3, 0.6), (0.85, 0.1)]:
        alpha = gb.render(card(place((x, y, 0))), FRONT, "alpha", antialias=samples).alpha
        assert alpha[16, 24] == pytest.approx(x, abs=0.5 / samples + 0.004)
        assert alpha[7, 16] == pytest.approx(y, abs=0.5 / samples + 0.004)


@pytest.mark.parametrize("degrees", [10, 45, -45])
def test_slanted_edges_approach_their_true_coverage(degrees):
    transform = place((0.2, 0.1, 0), (0, 0, degrees))
    fine = (np.arange(32 * 32) + 0.5) / 32 - 16
    local = (np.dstack(np.meshgrid(fine, -fine)) - transform[:2, 3]) @ transform[:2, :2]
    truth = (np.abs(local).max(-1) < 8).reshape(32, 32, 32, 32).mean((1, 3))
    for samples, bound in [(4, 0.3), (16, 0.13), (64, 0.06)]:
        alpha = gb.render(card(transform), FRONT, "alpha", antialias=samples).alpha
        assert np.abs(alpha - truth).max() < bound


def test_colour_is_averaged_in_linear_light_after_clipping():
    frame = gb.render(
        card(place((0.5, 0, 0)), color=(0, 0, 0), specular=(0, 0, 0), emission=(50, 50, 50)),
        FRONT,
        ("color", "hdr"),
        antialias=4,
    )
    assert frame.color[16, 24].tolist() == [188] * 3
    assert frame.hdr[16, 24] == pytest.approx(25, rel=0.01)


@pytest.mark.parametrize("pipeline", ["deferred", "forward"])
def test_only_color_hdr_and_alpha_change(pipeline):
    plain, smooth = (gb.render(torus(), CAMERA, "all", pipeline=pipeline, antialias=n) for n in (None, 4))
    assert {name for name in plain if not same_bits(plain[name], smooth[name])} == {"color", "hdr", "alpha"}
    assert smooth.depth_scale == plain.depth_scale
    for name in ("color", "hdr", "alpha"):
        assert same_bits(gb.render(torus(), CAMERA, name, pipeline=pipeline, antialias=4)[name], smooth[name])


def test_uncovered_pixels_keep_the_exact_background():
    photo = np.random.default_rng(1).integers(0, 256, (48, 64, 3), np.uint8)
    settings = {"background": photo, "tonemap": "aces", "exposure": 3.0}
    plain, smooth = (gb.render(torus(), CAMERA, ("color", "hdr", "alpha"), antialias=n, **settings) for n in (1, 7))
    empty = (smooth.alpha == 0) & (plain.alpha == 0)
    assert 0.5 < empty.mean() < 1
    assert same_bits(smooth.color[empty], photo[empty])
    assert same_bits(smooth.hdr[empty], plain.hdr[empty])
    assert np.median(byte_difference(smooth.color, plain.color)[smooth.alpha == 1]) <= 1


@pytest.mark.parametrize("tonemap", [None, "neutral"])
def test_an_overlay_has_no_dark_fringe(tonemap):
    scene = card(place(degrees=(0, 0, 20)), color=(0.5, 0.5, 0.5), unlit=True)
    inside = gb.render(scene, FRONT, "color", tonemap=tonemap).color[16, 16]
    photo = np.broadcast_to(inside, (32, 32, 3))
    frame = gb.render(scene, FRONT, ("color", "alpha"), background=photo, tonemap=tonemap, antialias=8)
    assert ((frame.alpha > 0) & (frame.alpha < 1)).sum() > 40
    assert byte_difference(frame.color, photo).max() <= 1


@pytest.mark.parametrize("samples", [0, -1, 257, 2.5, True, "msaa"])
def test_bad_sample_counts_are_refused(samples):
    with pytest.raises((TypeError, ValueError), match="antialias"):
        gb.render(torus(), CAMERA, antialias=samples)
