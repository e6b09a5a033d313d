"""Odd but legal input gives finite, sensible buffers."""

import numpy as np
import pytest

import gbuffer as gb
from helpers import place, quad

NAN_WHERE_EMPTY = {"position", "local_position"}
NOTHING = np.empty((0, 3))


def sun(**options):
    return gb.DirectionalLight(**{"direction": (0, 0, -1), "shadows": True, "shadow_resolution": 64, **options})


def lamp(position, **options):
    return gb.PointLight(position=position, shadows=True, shadow_resolution=64, **options)


# What to add, and whether the middle pixel is then covered.
CASES = {
    "empty": ([], False),
    "only a light": ([(sun(),)], False),
    "no faces": ([(gb.Mesh(NOTHING, NOTHING),), (gb.Points(NOTHING),), (gb.Spheres(NOTHING, 1),), (sun(),)], False),
    "no area": ([(gb.Mesh([(-1, 0, 0), (0, 0, 0), (1, 0, 0)], [(0, 1, 2), (1, 1, 1)], normals="smooth"),)], False),
    "zero scale": ([(gb.shapes.box(), None, place(scale=0)), (sun(),)], False),
    "zero scale of impostors": ([(gb.Spheres([(0, 0, 0)], 1), None, place(scale=0)), (sun(),)], False),
    "zero radius": ([(gb.Spheres([(0, 0, 0)], 0),), (sun(),)], False),
    "squashed flat": ([(gb.shapes.sphere(), None, np.diag([1, 1, 0, 1])), (sun(),)], True),
    "zero normals": ([(quad(normals=np.zeros((4, 3))),), (sun(),)], True),
    "normal map without uvs": (
        [(gb.Mesh(quad().vertices, quad().faces), gb.Material(normal_texture=np.full((1, 1, 3), 0.5)))],
        True,
    ),
    "light on the surface": ([(quad(),), (lamp((0, 0, 0)),)], True),
    "light at the eye": ([(quad(), gb.Material(roughness=0, metallic=1)), (lamp((0, 0, 2)),)], True),
    "light towards the eye": ([(quad(),), (sun(direction=(0, 0, 1)),)], True),
    "light along the surface": ([(quad(),), (sun(direction=(0, -1, 0)),)], True),
    "light scaled to nothing": ([(quad(),), (sun(), None, place(scale=0))], True),
    "hard-edged spot": (
        [(quad(),), (gb.SpotLight(position=(0, 0, 1), direction=(0, 0, -1), inner_degrees=90, outer_degrees=90),)],
        True,
    ),
    "blinding": ([(quad(), gb.Material(roughness=0)), (lamp((0, 0, 1e-3), intensity=1e18),)], True),
    "inside a mesh": ([(gb.shapes.box(10),), (sun(),)], True),
    "inside an impostor": ([(gb.Spheres([(0, 0, 0)], 5),), (sun(),)], True),
    "eye on the surface": ([(gb.shapes.plane(10),), (sun(),)], False),
    "vast": ([(quad(1e5), None, place((0, 0, -1e5))), (sun(),)], True),
}


@pytest.mark.parametrize("settings", [{"ssr": True, "ssao": True, "bloom": True}, {"pipeline": "forward"}], ids=str)
@pytest.mark.parametrize("case", CASES)
def test_buffers_are_finite_and_agree(case, settings):
    additions, covered = CASES[case]
    scene = gb.Scene()
    for arguments in additions:
        scene.add(*arguments)
    for side in 1, 15:
        size = {"width": side, "height": side}
        perspective = gb.Camera.look_at((0, 0, 2), (0, 0, 0), **size)
        for camera in perspective, gb.Camera.orthographic((0, 0, 2), (0, 0, 0), view_height=3, **size):
            frame = gb.render(scene, camera, "all", **settings)
            mask = frame.mask
            assert mask[side // 2, side // 2] == covered
            for name in frame.keys() - {"reflection_hit"}:
                assert np.isfinite(frame[name][mask] if name in NAN_WHERE_EMPTY else frame[name]).all(), name
            assert np.array_equal(frame.depth > 0, mask) and np.array_equal(frame.object_id > 0, mask)
            assert np.linalg.norm(frame.normal, axis=-1) == pytest.approx(mask * 1.0, abs=1e-3)
            assert frame.hdr.min() >= 0


@pytest.mark.parametrize("geometry", [None, gb.Points([(1, 2, 3)])])
def test_a_scene_with_no_extent_can_be_framed(geometry):
    scene = gb.Scene()
    scene.add(geometry)
    frame = gb.render(scene, gb.Camera.framing(scene, width=9, height=9), "mask")
    assert frame.mask.sum() == (geometry is not None)
