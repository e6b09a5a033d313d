import numpy as np
import pytest

import gbuffer as gb
from helpers import place, quad, same_bits

CAMERA = gb.Camera.look_at((0, 0, 4), (0, 0, 0), width=96, height=64)
TOP_DOWN = gb.Camera.orthographic((0, 0, 4), (0, 0, 0), view_height=4, width=96, height=64)
LABELS = ("depth", "mask", "triangle_id", "object_id", "uv", "local_position")


def draw(geometry, camera=CAMERA, material=None, transform=None, outputs=LABELS, **settings):
    scene = gb.Scene()
    scene.add(geometry, material, transform, id=7)
    return gb.render(scene, camera, outputs=outputs, **settings)


@pytest.mark.parametrize("camera", [CAMERA, TOP_DOWN])
@pytest.mark.parametrize("size", [1, 2, 5])
def test_points_are_squares_of_their_size_at_their_projection(camera, size):
    grid = np.stack(np.meshgrid(np.linspace(-1.5, 1.5, 4), np.linspace(-1, 1, 3), [0]), -1).reshape(-1, 3)
    points = grid + np.random.default_rng(size).uniform(-0.1, 0.1, grid.shape)
    frame = draw(gb.Points(points, size=size), camera)
    for index, (column, row, depth) in enumerate(camera.project(points)):
        covered = frame.triangle_id == index
        assert covered.sum() == size * size
        np.testing.assert_allclose(np.argwhere(covered).mean(axis=0), (row, column), atol=0.51)
        np.testing.assert_allclose(frame.depth[covered], depth, rtol=1e-6)
        np.testing.assert_allclose(frame.local_position[covered] - points[index], 0, atol=1e-6)
    assert same_bits(frame.object_id == 7, frame.mask)


@pytest.mark.parametrize("size", [1, 4])
def test_a_point_on_a_pixel_corner_still_covers_its_size(size):
    assert draw(gb.Points([(0, 0, 0)], size=size)).mask.sum() == size * size


def test_points_behind_the_eye_vanish_and_those_off_the_side_reach_in():
    assert not draw(gb.Points([(0, 0, 5), (0, 0, 4)], size=5)).mask.any()
    assert draw(gb.Points([(3 + 1 / 16, 0, 0)], size=6), TOP_DOWN).mask.sum() == 2 * 6


def test_points_show_their_colours_unlit_even_when_mirrored_and_single_sided():
    points = gb.Points([(-1, 0, 0), (1, 0, 0)], colors=np.uint8([(255, 128, 0), (3, 60, 200)]), size=3)
    material = gb.Material(color=(1, 1, 1), unlit=True, double_sided=False)
    frame = draw(points, material=material, transform=np.diag([-1, 1, 1, 1]), outputs=("color", "triangle_id"))
    assert frame.color[frame.triangle_id == 0].tolist() == [[255, 128, 0]] * 9
    assert frame.color[frame.triangle_id == 1].tolist() == [[3, 60, 200]] * 9


def test_every_point_of_many_batches_is_drawn():
    camera = gb.Camera.orthographic((0, 0, 4), (0, 0, 0), view_height=200, width=200, height=200)
    x, y = np.meshgrid(np.arange(200) - 99.5, 99.5 - np.arange(200))
    frame = draw(gb.Points(np.stack([x, y, 0 * x], -1).reshape(-1, 3)), camera)
    assert np.array_equal(frame.triangle_id.ravel(), np.arange(200 * 200))


def test_points_far_from_the_origin_keep_their_precision():
    offset = np.array([4e6, -3e6, 5e6])
    points = np.random.default_rng(0).uniform(-1, 1, (50, 3))
    far = draw(gb.Points(points + offset), gb.Camera.look_at(offset + CAMERA.position, offset, width=96, height=64))
    np.testing.assert_allclose(far.depth, draw(gb.Points(points)).depth, rtol=1e-6)


@pytest.mark.parametrize("width", [1, 2, 5])
@pytest.mark.parametrize("offset", [0, 0.013, 0.5])
def test_a_line_covers_its_width(width, offset):
    across = draw(gb.Lines([[(-50, offset, 0), (50, offset, 0)]], width=width))
    down = draw(gb.Lines([[(offset, -50, 0), (offset, 50, 0)]], width=width))
    assert set(across.mask.sum(axis=0)) == set(down.mask.sum(axis=1)) == {width}
    assert same_bits(across.object_id == 7, across.mask)
    np.testing.assert_allclose(across.depth[across.mask], 4, rtol=1e-6)


def test_a_slanted_line_matches_its_rectangle_with_perspective_correct_values():
    ends = np.array([(-1, -0.6, 2), (3, 2, -3)])
    frame = draw(gb.Lines([ends], colors=[[(1, 0, 0), (0, 0, 1)]], width=7), outputs=(*LABELS, "hdr"))
    a, b = CAMERA.project(ends)
    direction = (b - a)[:2] / np.linalg.norm((b - a)[:2])
    offsets = np.dstack(np.meshgrid(np.arange(96), np.arange(64))) - a[:2]
    along, aside = offsets @ direction / np.linalg.norm((b - a)[:2]), offsets @ (-direction[1], direction[0])
    assert np.count_nonzero(frame.mask != ((abs(aside) < 3.5) & (along > 0) & (along < 1))) <= 2
    along = along[frame.mask]
    depth = 1 / ((1 - along) / a[2] + along / b[2])
    u = along * depth / b[2]
    np.testing.assert_allclose(frame.depth[frame.mask], depth, rtol=1e-3)
    np.testing.assert_allclose(frame.uv[frame.mask], np.c_[u, 0.5 + aside[frame.mask] / 7], atol=2e-3)
    np.testing.assert_allclose(frame.hdr[frame.mask], np.c_[1 - u, 0 * u, u], atol=2e-3)
    np.testing.assert_allclose(frame.local_position[frame.mask], ends[0] + u[:, None] * (ends[1] - ends[0]), atol=5e-3)


@pytest.mark.parametrize("near", [None, 2.0])
@pytest.mark.parametrize("order", [1, -1])
def test_a_line_that_passes_the_eye_is_cut(near, order):
    camera = gb.Camera.look_at((0, 0, 0), (0, 0, -1), fov_y_degrees=90, width=64, height=64, near=near)
    frame = draw(gb.Lines([[(0, -1, -8), (0, -1, 30)][::order]], width=4), camera)
    expected = 32 / (np.arange(64) - 31.5)
    seen = (expected < 8) & (expected > (near or 0))
    assert np.array_equal(frame.mask.sum(axis=1), 4 * seen)
    np.testing.assert_allclose(frame.depth[seen, 32], expected[seen], rtol=1e-3)


def test_degenerate_lines_and_empty_geometry_draw_nothing():
    segments = [[(0, 0, 0), (0, 0, 0)], [(0, 0, -3), (0, 0, 9)], [(1, 0, 5), (-1, 0, 6)]]
    for geometry in gb.Lines(segments, width=3), gb.Points([]), gb.Lines(np.empty((0, 2, 3))), gb.Spheres([], 1):
        assert not draw(geometry).mask.any()


def kinds():
    points = np.random.default_rng(1).uniform(-1, 1, (40, 3))
    colors = np.random.default_rng(2).uniform(0, 1, (40, 3))
    return [
        gb.Points(points, colors=colors, size=4),
        gb.Lines(points.reshape(-1, 2, 3), colors=colors[::2], width=3),
        gb.Spheres(points, 0.2, colors=colors),
    ]


@pytest.mark.parametrize("geometry", kinds(), ids=repr)
def test_pipelines_prepass_and_outputs_agree(geometry):
    options = {"material": gb.Material(), "transform": place(degrees=(20, 30, 0), scale=(1, 0.7, 1.2))}
    plain = draw(geometry, outputs=("color", *LABELS), depth_prepass=False, **options)
    prepassed = draw(geometry, outputs=("color", *LABELS), depth_prepass=True, **options)
    forward = draw(geometry, outputs=("color", "depth"), pipeline="forward", depth_prepass=True, **options)
    assert plain.mask.sum() > 300
    assert all(same_bits(plain[name], prepassed[name]) for name in plain)
    assert same_bits(plain.depth, forward.depth)
    assert np.abs(plain.color.astype(int) - forward.color).max() <= 1


@pytest.mark.parametrize("geometry", kinds(), ids=repr)
def test_vertex_and_surface_hooks_apply(geometry):
    material = gb.Material(
        vertex="void vertex(inout Vertex v) { v.position.x += 0.5; }",
        surface="void surface(inout Surface s) { s.emission = vec3(s.uv, 2); }",
    )
    hooked = draw(geometry, material=material, outputs=("depth", "emission"))
    moved = draw(geometry, transform=place((0.5, 0, 0)))
    assert np.mean(~np.isclose(hooked.depth, moved.depth, rtol=1e-4)) < 1e-3
    both = moved.mask & (hooked.depth > 0)
    assert np.mean(np.isclose(hooked.emission[both, :2], moved.uv[both], atol=1e-2)) > 0.99


@pytest.mark.parametrize("geometry", kinds(), ids=repr)
def test_a_geometry_hook_is_refused(geometry):
    with pytest.raises(ValueError, match="geometry hook needs a Mesh"):
        draw(geometry, material=gb.Material(geometry="void geometry(Vertex v[3]) {}"))


@pytest.mark.parametrize("geometry", [gb.Points([(0, 0, 1)], size=12), gb.Lines([[(0, -1, 1), (0, 1, 1)]], width=12)])
def test_they_cast_shadows_but_not_on_themselves(geometry):
    scene = gb.Scene()
    scene.add(quad(2))
    scene.add(gb.Points([(-2, -2, 0.5), (2, 2, 0.5)]))  # spreads the shadow map, whose texels size the shadow
    node = scene.add(geometry, gb.Material())
    scene.add(gb.DirectionalLight(direction=(1, 0, -1), shadows=True, shadow_resolution=256))
    frame = gb.render(scene, TOP_DOWN, outputs=("shadow", "object_id"))
    assert frame.shadow[32, 48 + 16] < 0.1
    assert frame.shadow[32, 48 - 16] == 1
    assert frame.shadow[frame.object_id == node.id].min() > 0.9
