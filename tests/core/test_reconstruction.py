"""The functions on depth arrays, against NumPy."""

import functools

import numpy as np
import pytest

import gbuffer as gb
from helpers import degrees_between, pinhole_rays, place, same_bits, unit

K = [[310.0, 4.0, 140.2], [0, 280.0, 60.7], [0, 0, 1]]
PINHOLE = gb.Camera.from_opencv(K, place((0.2, 0.1, 4), (200, 30, 10)), width=301, height=140)
PARALLEL = gb.Camera.orthographic((2, 2, 3), (0, 0, 0), view_height=2.5, width=301, height=140)


@pytest.fixture(scope="module")
def boxes():
    scene = gb.Scene()
    scene.add(gb.shapes.box(), transform=place(degrees=(10, 20, 5)))
    scene.add(gb.shapes.box((3, 0.2, 3)), transform=place((0, -0.6, 0)))
    return scene


def test_unproject_matches_numpy_and_marks_empty_pixels():
    depth = np.random.default_rng(0).uniform(1, 9, (140, 301))
    depth[3, :3] = 0, np.nan, np.inf
    points = gb.unproject(np.asfortranarray(depth), PINHOLE)
    assert np.isnan(points[3, :3]).all()
    expected = PINHOLE.position + pinhole_rays(PINHOLE) * depth[..., None]
    np.testing.assert_allclose(points[4:], expected[4:], atol=4e-6)


@pytest.mark.parametrize("camera", [PINHOLE, PARALLEL])
def test_functions_agree_with_the_outputs(boxes, camera):
    frame = gb.render(boxes, camera, ("depth", "raw_depth", "position"))
    assert same_bits(gb.linearize_depth(frame.raw_depth, frame.camera), frame.depth)
    assert same_bits(gb.unproject(frame.depth, camera), frame.position)


def test_linearize_depth_inverts_the_projection_matrix():
    camera = gb.Camera.look_at((0, 0, 0), (0, 0, -1), near=0.1, far=50)
    depth = np.geomspace(0.1, 49, 20)
    clip = np.column_stack([0 * depth, 0 * depth, -depth, 1 + 0 * depth]) @ camera.projection.T
    assert clip[0, 2] / clip[0, 3] == pytest.approx(1)
    np.testing.assert_allclose(gb.linearize_depth(clip[:, 2] / clip[:, 3], camera), depth, rtol=1e-6)


def test_automatic_orthographic_planes_point_to_the_frame():
    with pytest.raises(ValueError, match=r"frame\.camera"):
        gb.linearize_depth([0.5], PARALLEL)


@pytest.mark.parametrize("camera", [PINHOLE, PARALLEL])
def test_normals_from_depth_hold_at_edges_and_creases(boxes, camera):
    frame = gb.render(boxes, camera, ("depth", "face_normal", "mask"))
    normals = gb.normals_from_depth(frame.depth, camera)
    assert not normals[~frame.mask].any()
    right = degrees_between(normals, frame.face_normal) < 0.1
    beside_edge = frame.mask & (np.abs(frame.face_normal - np.roll(frame.face_normal, 1, axis=1)).max(axis=-1) > 0.1)
    assert beside_edge.sum() > 100
    assert right[frame.mask].mean() > 0.99
    assert right[beside_edge].mean() > 0.85  # the rest are corners, less than three pixels wide


def test_depth_normals_follow_unitys_formulas():
    rng = np.random.default_rng(1)
    depth, normals = rng.uniform(0.1, 9.9, (20, 30)), unit(rng.normal(size=(20, 30, 3)) + np.array([0, 0, 3]))
    packed = gb.encode_depth_normals(depth, normals, 10) / 255
    np.testing.assert_allclose(
        packed[..., :2], 0.5 + 0.5 * normals[..., :2] / (1.7777 * (1 + normals[..., 2:])), atol=0.51 / 255
    )
    np.testing.assert_allclose(packed[..., 2] + packed[..., 3] / 255, depth / 10, atol=0.51 / 65025)


def test_depth_normals_output_decodes(boxes):
    frame = gb.render(boxes, PINHOLE, ("depth_normals", "depth", "view_normal", "mask"))
    depth, normals = gb.decode_depth_normals(frame.depth_normals, frame.depth_scale)
    assert frame.depth.max() <= frame.depth_scale
    np.testing.assert_allclose(depth, frame.depth, atol=frame.depth_scale / 65025)
    assert degrees_between(normals, frame.view_normal)[frame.mask].max() < 1.2
    assert not normals[~frame.mask].any()


def test_the_far_plane_does_not_wrap_to_zero():
    packed = gb.encode_depth_normals([[10.0]], [[(0, 0, 1)]], 10)
    assert gb.decode_depth_normals(packed, 10)[0] == pytest.approx(10, rel=1e-4)


@pytest.mark.parametrize("width", [1, 7, 8, 21])
@pytest.mark.parametrize("make", [gb.Camera.look_at, functools.partial(gb.Camera.orthographic, view_height=2)])
def test_unproject_fills_rows_of_any_length_and_skips_every_kind_of_empty(make, width):
    camera = make((1, 2, 3), (0, 0.5, 0), width=width, height=12)
    depth = np.random.default_rng(0).choice([0, -0.0, np.nan, np.inf, -np.inf, 1.5, 2, 7, 30], (12, width))
    points, filled = gb.unproject(depth, camera), np.isfinite(depth) & (depth != 0)
    expected = np.column_stack([np.argwhere(filled)[:, ::-1], depth[filled]])
    assert np.isnan(points[~filled]).all() and np.allclose(camera.project(points[filled]), expected, atol=1e-4)
