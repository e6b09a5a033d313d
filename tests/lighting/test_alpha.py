"""Masked and blended surfaces."""

import itertools

import numpy as np
import pytest

import gbuffer as gb
from helpers import place, quad, same_bits

CAMERA = gb.Camera.orthographic((0, 0, 5), (0, 0, 0), view_height=2, width=32, height=32)
LEFT, RIGHT = (16, 4), (16, 27)
HOLE_ON_THE_LEFT = gb.Texture(np.array([[(255, 255, 255, 0), (255, 255, 255, 255)]], np.uint8), filter="nearest")
pytestmark = pytest.mark.parametrize("pipeline", ["deferred", "forward"])


def lit_scene(*layers):
    """Squares of (id, z, material) under a lamp that shines straight at them."""
    scene = gb.Scene(background=(0.2, 0.1, 0.4))
    scene.add(gb.DirectionalLight(direction=(0, 0, -1), intensity=np.pi))
    for number, z, material in layers:
        scene.add(quad(), material, place((0, 0, z)), id=number)
    return scene


def matte(color, **options):
    """Under that lamp its radiance is its colour."""
    return gb.Material(color=np.array(color, float), specular=(0, 0, 0), roughness=1, **options)


def test_lit_layers_blend_back_to_front_in_any_order_of_adding(pipeline):
    layers = [
        (3, 0, matte((1, 0, 0), alpha=0.5)),
        (1, 1, matte((0, 1, 0), alpha=0.25)),
        (2, 2, matte((0, 0, 1), alpha=0.4)),
    ]
    expected = np.array([0.2, 0.1, 0.4])
    for _, _, material in layers:
        expected += material.alpha * (material.color - expected)
    frames = [
        gb.render(lit_scene(*order), CAMERA, ("hdr", "alpha"), pipeline=pipeline)
        for order in itertools.permutations(layers)
    ]
    np.testing.assert_allclose(frames[0].hdr[LEFT], expected, atol=1e-4)
    np.testing.assert_allclose(frames[0].alpha, 1 - 0.5 * 0.75 * 0.6, atol=1e-6)
    assert all(same_bits(frame.hdr, frames[0].hdr) for frame in frames)


def test_coplanar_layers_do_not_depend_on_the_order_of_adding(pipeline):
    layers = [(None, 0, matte((1, 0, 0), alpha=0.5)), (None, 0, matte((0, 1, 0), alpha=0.5))]
    first, second = (gb.render(lit_scene(*layers[::step]), CAMERA, "hdr", pipeline=pipeline).hdr for step in (1, -1))
    assert same_bits(first, second)


def test_an_opaque_surface_hides_a_blended_one(pipeline):
    scene = lit_scene((1, 1, matte((1, 0, 0))), (2, 0, matte((0, 1, 0), alpha=0.5, write_geometry=True)))
    frame = gb.render(scene, CAMERA, ("hdr", "object_id"), pipeline=pipeline)
    np.testing.assert_allclose(frame.hdr[LEFT], (1, 0, 0), atol=1e-3)
    assert (frame.object_id == 1).all()


def test_the_far_side_of_a_blended_shape_lies_under_its_near_side(pipeline):
    box = gb.shapes.box()
    near_is_red = np.where(box.vertices[:, 2:] > 0, (1.0, 0, 0), (0, 1.0, 0))
    for faces in (box.faces, box.faces[::-1]):
        scene = gb.Scene()
        scene.add(gb.Mesh(box.vertices, faces, colors=near_is_red), matte((1, 1, 1), alpha=0.5, unlit=True))
        np.testing.assert_allclose(
            gb.render(scene, CAMERA, "hdr", pipeline=pipeline).hdr[16, 14], (0.5, 0.25, 0), atol=1e-5
        )


@pytest.mark.parametrize("write_geometry", [False, True])
def test_depth_normal_and_id_follow_one_rule(pipeline, write_geometry):
    scene = lit_scene((1, 0, matte((1, 0, 0))))
    pane = matte((0, 1, 0), alpha=0.5, write_geometry=write_geometry)
    scene.add(quad(2), pane, place((0, 0, 2), (0, 60, 0)), id=2)
    frame = gb.render(scene, CAMERA, ("hdr", "depth", "normal", "object_id"), pipeline=pipeline)
    x = (np.arange(32) - 15.5) / 16
    assert (frame.object_id == (2 if write_geometry else 1)).all()
    np.testing.assert_allclose(frame.depth[16], 3 + x * np.sqrt(3) if write_geometry else 5, atol=1e-2)
    np.testing.assert_allclose(frame.normal[LEFT], (np.sqrt(0.75), 0, 0.5) if write_geometry else (0, 0, 1), atol=1e-4)
    np.testing.assert_allclose(frame.hdr[LEFT], (0.5, 0.25, 0), atol=1e-3)
    for name in frame:
        assert same_bits(frame[name], gb.render(scene, CAMERA, name, pipeline=pipeline)[name]), name


@pytest.mark.parametrize("depth_prepass", [False, True])
def test_cut_texels_write_no_colour_depth_or_id(pipeline, depth_prepass):
    scene = lit_scene((1, 0, matte((1, 0, 0))), (2, 1, matte((0, 1, 0), color_texture=HOLE_ON_THE_LEFT)))
    frame = gb.render(scene, CAMERA, ("hdr", "depth", "object_id"), pipeline=pipeline, depth_prepass=depth_prepass)
    assert (frame.object_id[:, :16] == 1).all() and (frame.object_id[:, 16:] == 2).all()
    np.testing.assert_allclose([frame.depth[LEFT], frame.depth[RIGHT]], (5, 4), rtol=1e-5)
    np.testing.assert_allclose([frame.hdr[LEFT], frame.hdr[RIGHT]], [(1, 0, 0), (0, 1, 0)], atol=1e-3)


def test_cut_texels_cast_no_shadow(pipeline):
    scene = lit_scene((1, 0, matte((1, 1, 1))), (2, 6, matte((0, 1, 0), color_texture=HOLE_ON_THE_LEFT)))
    scene.lights[0].update(shadows=True, shadow_resolution=256)
    frame = gb.render(scene, CAMERA, ("hdr", "shadow"), pipeline=pipeline)
    assert (frame.shadow[LEFT], frame.shadow[RIGHT]) == (1, 0)
    np.testing.assert_allclose([frame.hdr[LEFT], frame.hdr[RIGHT]], [(1, 1, 1), (0, 0, 0)], atol=1e-3)


def test_a_blended_surface_lies_over_the_sky(pipeline):
    scene = lit_scene((1, 0, matte((1, 0, 0), alpha=0.25, unlit=True)))
    scene.environment = np.array([[(0, 0, 2.0)]])
    np.testing.assert_allclose(gb.render(scene, CAMERA, "hdr", pipeline=pipeline).hdr[LEFT], (0.25, 0, 1.5), atol=1e-5)


def test_glass_hides_its_own_far_side(pipeline):
    corners = np.concatenate([np.add(quad().vertices, (0, 0, 1)), quad().vertices])
    colors = np.repeat([(1.0, 0, 0), (0, 1.0, 0)], 4, axis=0)
    scene = gb.Scene(background=(1.0, 1.0, 1.0), ambient=(0, 0, 0))
    near_first = gb.Mesh(corners, np.concatenate([quad().faces, quad().faces + 4]), colors=colors)
    scene.add(near_first, gb.Material(color=(1.0, 1.0, 1.0), transmission=1, roughness=0))
    np.testing.assert_allclose(gb.render(scene, CAMERA, "hdr", pipeline=pipeline).hdr[LEFT], (0.96, 0, 0), atol=0.01)
