import numpy as np
import pytest

import gbuffer as gb
from helpers import place, quad, same_bits

CAMERA = gb.Camera.orthographic((0, 0, 5), (0, 0, 0), view_height=2, width=128, height=128)


def window(**properties):
    """A pane before a wall that is black on the left and white on the right."""
    scene = gb.Scene(ambient=(0, 0, 0))
    scene.add(quad(2), gb.Material(color=1, unlit=True), place((2, 0, -1)))
    scene.add(quad(2), gb.Material(**{"color": 1, "roughness": 0, "transmission": 1} | properties))
    return scene


@pytest.mark.parametrize("pipeline", ["deferred", "forward"])
def test_clear_glass_is_sharp_tinted_and_loses_what_it_reflects(pipeline):
    hdr = gb.render(window(color=(1, 0.5, 0.25), transmission=0.5), CAMERA, "hdr", pipeline=pipeline).hdr
    assert hdr[:, :64].max() < 1e-5
    assert np.allclose(hdr[:, 64:], 0.5 * 0.96 * np.array([1, 0.5, 0.25]), rtol=0.01)


def test_metal_lets_nothing_through():
    assert gb.render(window(metallic=1), CAMERA, "hdr").hdr.max() == 0


@pytest.mark.parametrize("roughness", [0.35, 0.5, 0.7])
def test_roughness_spreads_an_edge_about_its_place(roughness):
    row = gb.render(window(roughness=roughness), CAMERA, "hdr").hdr[64, :, 0].astype(float)
    slope, offsets = np.diff(row) / row[-1], np.arange(127) - 63
    assert slope.min() > -1e-5
    assert abs(slope @ offsets) < 0.1
    assert np.sqrt(slope @ offsets**2) == pytest.approx(128 * roughness**2 / 8, rel=0.2)


def test_only_transmission_costs_a_grab():
    def passes(scene, outputs):
        return [step.name for step in gb.render(scene, CAMERA, outputs, profile=True).passes]

    assert passes(window(), "color").count("grab") == 1
    assert "grab" not in passes(window(), "depth")
    assert "grab" not in passes(window(transmission=0, alpha=0.5), "color")


def test_the_picture_does_not_depend_on_other_outputs():
    scene = window(roughness=0.5)
    assert same_bits(gb.render(scene, CAMERA, "hdr").hdr, gb.render(scene, CAMERA, "all").hdr)
