"""Reflections beside a ray tracer, and beside the mirrored scene's own picture."""

import numpy as np
import pytest
from scipy import ndimage

import gbuffer as gb
from helpers import unit
from raytracer import RayTracer
from screen_scenes import mirror, shapes, shapes_camera, sponza


def score(scene, camera, *, orthographic=False):
    """The share of visible reflections found within 1.5 px, and the share of confident hits that are farther off:
    among those pixels, and among all mirror pixels.
    """
    options = gb.SSR()
    outputs = ("reflection", "reflection_hit", "position", "normal", "roughness", "mask")
    frame = gb.render(scene, camera, outputs=outputs, ssr=options)
    tracer = RayTracer(scene)
    mirrors = frame.mask & (frame.roughness == 0)
    position, normal = frame.position[mirrors].astype(float), frame.normal[mirrors]

    def from_eye(points):
        if orthographic:
            return -camera.pose[:3, 2] * camera.project(points)[:, 2:]
        return points - camera.position

    sight = unit(from_eye(position))
    direction = sight - 2 * np.sum(sight * normal, -1, keepdims=True) * normal
    true = tracer.trace(position + direction * 1e-4 * np.linalg.norm(from_eye(position), axis=-1)[:, None], direction)
    target = np.where(true.found[:, None], true.position, position)
    pixel = camera.project(target)
    unhidden = tracer.trace(target - from_eye(target), from_eye(target)).distance > 1 - 1e-4
    same_side = np.sum(true.normal * direction, -1) * np.sum(true.normal * from_eye(target), -1) > 0
    border = options.edge_fade * camera.height
    inside = np.all((pixel[:, :2] > border) & (pixel[:, :2] < np.array([camera.width, camera.height]) - 1 - border), -1)
    unfaded = inside & (pixel[:, 2] > 0) & (np.sum(-sight * direction, -1) < 1 - options.facing_fade)
    visible = true.found & unhidden & same_side & unfaded

    right = true.found & (np.linalg.norm(frame.reflection_hit[mirrors] - pixel[:, :2], axis=-1) <= 1.5)
    confident = frame.reflection[mirrors][:, 3] > 0.5
    assert visible.sum() > 1000
    assert confident[visible].mean() > 0.9
    return right[visible].mean(), (~right)[confident & visible].mean(), (~right)[confident].mean()


@pytest.mark.parametrize("orthographic", [False, True])
@pytest.mark.parametrize("scale", [1e-3, 1.0, 1e4])
def test_hits_on_simple_shapes(scale, orthographic):
    camera = shapes_camera(scale, orthographic=orthographic)
    found, wrong, wrong_anywhere = score(shapes(mirror(), scale), camera, orthographic=orthographic)
    assert found >= 0.95
    assert max(wrong, wrong_anywhere) < 0.02


def test_hits_in_sponza_with_a_mirror_floor():
    scene, camera = sponza(gb.Material(), width=640, height=360)
    tracer = RayTracer(scene)
    foot = tracer.trace(camera.position[None], np.array([[0.0, -1.0, 0.0]])).position[0]
    floor = np.eye(4)
    floor[:3, 3] = foot + np.array([0, 0.1, 0])
    scene.add(gb.shapes.plane(1000), mirror(), floor)
    found, wrong, _ = score(scene, camera)
    assert found >= 0.95
    assert wrong < 0.02


def test_hits_in_a_sponza_of_mirrors():
    found, wrong, _ = score(*sponza(mirror(), width=640, height=360))
    assert found >= 0.95
    assert wrong < 0.02


@pytest.mark.parametrize("pipeline", ["deferred", "forward"])
@pytest.mark.parametrize("orthographic", [False, True])
def test_a_mirror_floor_shows_the_mirrored_scene(pipeline, orthographic):
    camera = shapes_camera(orthographic=orthographic)
    upright = shapes(mirror(), unlit=True)
    frame = gb.render(upright, camera, outputs=("reflection", "object_id"), ssr=True, pipeline=pipeline)
    flipped = gb.render(shapes(None, flip=-1, unlit=True), camera, outputs=("object_id",))
    around = np.ones((3, 3), bool)
    for node in upright.nodes[1:]:
        reflected = (frame.reflection[..., 3] > 0.5) & np.isclose(
            frame.reflection[..., :3], node.material.color, atol=0.01
        ).all(-1)
        expected = flipped.object_id == node.id
        assert reflected.sum() > 100
        assert not np.any(reflected & ~ndimage.binary_dilation(expected, around))
        if node.id in (3, 5):  # all that the floor sees of the box and the post, the camera sees too
            assert reflected[ndimage.binary_erosion(expected, around) & (frame.object_id == 1)].mean() > 0.97
