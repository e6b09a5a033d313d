"""Bloom beside SciPy, and FXAA beside a supersampled picture."""

import numpy as np
import pytest
from scipy import ndimage

import gbuffer as gb
from helpers import place, quad, same_bits
from screen_scenes import shapes, shapes_camera


def flat_camera(width=161, height=123):
    return gb.Camera.orthographic((0, 0, 2), (0, 0, 0), view_height=2, width=width, height=height)


def lamp(emission, **options):
    scene = gb.Scene(ambient=(0, 0, 0), **options)
    scene.add(quad(0.15), gb.Material(color=(0, 0, 0), emission=emission), place((0.2, 0.1, 0), (0, 0, 20)))
    return scene


@pytest.mark.parametrize(("radius", "exposure"), [(0.04, 1.0), (0.12, 1.0), (0.04, 0.5)])
def test_bloom_adds_two_gaussians_of_the_excess(radius, exposure):
    scene, camera = lamp((8, 4, 0)), flat_camera()
    plain = gb.render(scene, camera, outputs=("hdr",)).hdr
    frame = gb.render(scene, camera, outputs=("hdr",), bloom=gb.Bloom(0.5, 2.0, radius), exposure=exposure)
    excess = plain * (1 - 2.0 / (8 * exposure))
    glows = [ndimage.gaussian_filter(excess, (s, s, 0), mode="nearest") for s in (radius * 123 / 4, radius * 123)]
    expected = 0.5 * np.mean(glows, axis=0)
    assert np.abs(frame.hdr - plain - expected).max() < 0.02 * expected.max()
    assert (frame.hdr - plain).sum() == pytest.approx(0.5 * excess.sum(), rel=0.01)


def test_neither_dim_surfaces_nor_the_background_glow():
    scene, settings = lamp((0.2, 0.2, 0.2), background=(1, 1, 1)), {"outputs": ("color", "hdr"), "exposure": 4.0}
    plain, frame = (gb.render(scene, flat_camera(), bloom=bloom, **settings) for bloom in (False, True))
    assert np.array_equal(frame.hdr, plain.hdr)
    assert np.array_equal(frame.color, plain.color)


@pytest.mark.parametrize("tonemap", [None, "aces"])
def test_bloom_spills_over_the_background_without_covering_it(tonemap):
    frame = gb.render(
        lamp((50, 50, 50)), flat_camera(), outputs=("color", "alpha", "mask"), bloom=True, tonemap=tonemap
    )
    assert frame.color[ndimage.binary_dilation(frame.mask, iterations=4)].min() > 100
    assert np.array_equal(frame.alpha, frame.mask)


@pytest.mark.parametrize("degrees", [4, 12, 30, 80, -15])
def test_fxaa_brings_edges_closer_to_their_true_coverage(degrees):
    scene = gb.Scene()
    scene.add(quad(0.6), gb.Material(color=(1, 1, 1), unlit=True), place(degrees=(0, 0, degrees)))
    fine = gb.render(scene, flat_camera(1024, 1024), outputs=("mask",)).mask
    coverage = fine.reshape(128, 8, 128, 8).mean((1, 3))
    plain, smooth = (gb.render(scene, flat_camera(128, 128), antialias=a).color[..., 0] / 255 for a in (None, "fxaa"))
    assert np.mean((smooth - coverage) ** 2) < 0.3 * np.mean((plain - coverage) ** 2)
    far_from_edges = ndimage.maximum_filter(plain, 3) == ndimage.minimum_filter(plain, 3)
    assert np.array_equal(smooth[far_from_edges], plain[far_from_edges])


def test_fxaa_changes_nothing_but_color():
    scene, camera = shapes(gb.Material()), shapes_camera(width=96, height=64)
    outputs = ("color", "hdr", "alpha", "depth", "mask", "normal", "object_id")
    plain, smooth = (gb.render(scene, camera, outputs=outputs, antialias=a) for a in (None, "fxaa"))
    assert [name for name in outputs if not same_bits(plain[name], smooth[name])] == ["color"]
