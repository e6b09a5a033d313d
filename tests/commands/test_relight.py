"""Lighting a G-buffer that comes as arrays."""

import numpy as np
import pytest

import gbuffer as gb
from commands.stage import CAMERA, stage
from helpers import byte_difference, same_bits

NAMES = ("depth", "normal", "albedo", "specular", "roughness", "emission", "occlusion")
PARALLEL = gb.Camera.orthographic((1, 3, 5), (0, 0, 0), view_height=4, width=96, height=72)
FACING = {"depth": np.full((72, 96), 7.0), "normal": (0, 0, 1), "albedo": (0.5, 0.25, 1.0)}


@pytest.mark.parametrize(
    ("camera", "settings"), [(CAMERA, {}), (PARALLEL, {"tonemap": "aces"}), (CAMERA, {"ssr": True, "ssao": True})]
)
def test_a_frames_own_buffers_give_back_its_color(camera, settings):
    scene = stage(shadows=True)
    scene.nodes[1].material.update(metallic=0.5, emission=(0, 0.1, 0), occlusion=0.5)
    scene.add(gb.PointLight(position=(1, 1, 1), color=(1, 0.5, 0.2)))
    frame = gb.render(scene, camera, ("color", *NAMES), **settings)
    relit = gb.relight(scene, camera, **{name: frame[name] for name in NAMES}, **settings)
    assert byte_difference(relit.color, frame.color).max() <= 1


@pytest.mark.parametrize("camera", [CAMERA, PARALLEL])
def test_a_scene_of_lights_alone_gives_lamberts_law(camera):
    scene = gb.Scene(background=(0, 1, 0))
    scene.add(gb.DirectionalLight(direction=(0, -0.6, -0.8), intensity=2.0))
    depth = FACING["depth"].copy()
    depth[0], depth[1], depth[2] = 0, np.nan, np.inf
    frame = gb.relight(scene, camera, **FACING | {"depth": depth}, specular=0.0, roughness=1.0, outputs="all")
    assert (frame.hdr[:3] == (0, 1, 0)).all() and not frame.mask[:3].any()
    np.testing.assert_allclose(frame.depth[3:], 7, rtol=1e-6)
    np.testing.assert_allclose(frame.hdr[3:] / FACING["albedo"], 2 * 0.8 / np.pi, rtol=1e-3)


def test_the_scenes_objects_are_not_drawn():
    scene, empty = stage(), stage()
    scene.nodes[0].material.alpha, scene.nodes[1].material.forward = 0.5, True
    for node in empty.nodes:
        empty.remove(node)
    assert same_bits(gb.relight(scene, CAMERA, **FACING).color, gb.relight(empty, CAMERA, **FACING).color)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"depth": np.ones((96, 72))}, r"camera's shape \(72, 96\)"),
        ({"normal": np.ones((72, 96))}, r"normal must have shape \(72, 96, 3\)"),
        ({"roughness": np.full((72, 96), np.nan)}, "roughness holds NaN"),
        ({"albedo": (255, 0, 0)}, "uint8"),
        ({"pipeline": "forward"}, "deferred"),
    ],
)
def test_bad_arrays_are_named(change, message):
    with pytest.raises(ValueError, match=message):
        gb.relight(stage(), CAMERA, **FACING | change)


def test_a_camera_with_a_lens_is_refused():
    camera = gb.Camera.from_opencv(*CAMERA.to_opencv(), width=96, height=72, distortion=(-0.2, 0, 0, 0))
    with pytest.raises(ValueError, match="pinhole"):
        gb.relight(stage(), camera, **FACING)
