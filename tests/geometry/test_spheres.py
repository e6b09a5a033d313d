import numpy as np
import pytest

import gbuffer as gb
from closed_form import hit_sphere, local_rays, world_normals
from helpers import degrees_between, place, quad

SIZE = {"width": 160, "height": 120}
AHEAD = ((0, 0, 0), (0, 0, -1))
OUTPUTS = ("depth", "mask", "normal", "triangle_id", "local_position", "uv")
STRETCH = place((0.2, 0, -1), (20, 40, 10), (1.5, 0.5, -1))
CASES = {
    "ahead": ({}, (0.1, 0.2, -3), 1, np.eye(4)),
    "corner": ({"fov_y_degrees": 100}, (4.2, 3.1, -3), 1, np.eye(4)),
    "near plane": ({"near": 2.2}, (0.3, 0, -3), 1, np.eye(4)),
    "beside the eye": ({"fov_y_degrees": 100}, (1.2, 0, -0.3), 1, np.eye(4)),
    "inside": ({}, (0.2, 0, 0.3), 1, np.eye(4)),
    "far and narrow": ({"fov_y_degrees": 1}, (0.1, 0, -200), 1, np.eye(4)),
    "tiny": ({}, (0, 1e-5, -3e-4), 1e-4, np.eye(4)),
    "stretched": ({}, (0.3, 0, 3), 1, STRETCH),
    "orthographic": ({"view_height": 3}, (0.4, 0.2, -3), 1, np.eye(4)),
    "orthographic and cut": ({"view_height": 3, "near": 2.2, "far": 9}, (0.4, 0.2, -3), 1, np.eye(4)),
}


def draw(geometry, camera, material=None, transform=None):
    scene = gb.Scene()
    scene.add(geometry, material, transform)
    return gb.render(scene, camera, outputs=OUTPUTS)


@pytest.mark.parametrize("case", CASES)
def test_a_sphere_matches_the_closed_form(case):
    lens, center, radius, transform = CASES[case]
    camera = (gb.Camera.orthographic if "view_height" in lens else gb.Camera.look_at)(*AHEAD, **lens, **SIZE)
    frame = draw(gb.Spheres([center], radius), camera, transform=transform)
    rays = local_rays(camera, transform, lens.get("view_height"))
    depth, normal, margin = hit_sphere(rays, center, radius, lens.get("near", 0))
    inner = (depth > 0) & (margin > 0.01)
    assert inner.sum() > 300
    assert np.array_equal(frame.mask, depth > 0)
    np.testing.assert_allclose(frame.depth[inner], depth[inner], rtol=1e-5)
    assert degrees_between(frame.normal[inner], world_normals(normal[inner], transform)).max() < 0.05
    expected = rays[0] + depth[..., None] * rays[1]
    np.testing.assert_allclose(frame.local_position[inner], expected[inner], atol=1e-3 * radius)


def test_a_crowd_around_the_camera_matches_sphere_by_sphere():
    random = np.random.default_rng(0)
    centers, radii = random.uniform(-6, 6, (600, 3)), np.exp(random.uniform(-5, -0.7, 600))
    camera = gb.Camera.look_at((0.1, 0.2, 0.3), (1, 0.5, -1), fov_y_degrees=100, width=96, height=64)
    rays = local_rays(camera, np.eye(4))
    depths = np.array([hit_sphere(rays, *sphere)[0] for sphere in zip(centers, radii, strict=True)])
    expected = np.where(depths.any(axis=0), np.where(depths > 0, depths, np.inf).argmin(axis=0), -1)
    assert len(np.unique(expected)) > 30
    assert np.array_equal(draw(gb.Spheres(centers, radii), camera).triangle_id, expected)


def test_a_single_sided_sphere_has_no_inside_and_the_far_plane_cuts():
    sphere = gb.Spheres([(0, 0, -3)], 1)
    cut = draw(sphere, gb.Camera.look_at(*AHEAD, near=2.2, far=2.5, **SIZE), gb.Material(double_sided=False))
    whole = draw(sphere, gb.Camera.look_at(*AHEAD, **SIZE))
    assert np.array_equal(cut.mask, (whole.depth > 2.2) & (whole.depth < 2.5))


def test_uv_is_that_of_the_sphere_mesh():
    camera, mesh = gb.Camera.look_at((1, 0.5, 2), (0, 0, 0), **SIZE), gb.shapes.sphere()
    traced, meshed = draw(gb.Spheres([(0, 0, 0)], mesh.vertices.max()), camera), draw(mesh, camera)
    assert np.median(np.abs(traced.uv - meshed.uv)[meshed.mask], axis=0).max() < 2e-3


def test_bounds_hold_the_radii_and_bad_radii_are_refused():
    scene = gb.Scene()
    scene.add(gb.Spheres([(0, 0, 0), (5, 0, 0)], [1, 2]))
    np.testing.assert_allclose(scene.bounds, [(-1, -2, -2), (7, 2, 2)])
    for radii in -1, [1, 2, 3], np.nan:
        with pytest.raises(ValueError, match="radii"):
            gb.Spheres([(0, 0, 0), (5, 0, 0)], radii)


@pytest.mark.parametrize(
    "light",
    [gb.DirectionalLight(direction=(1, 0.3, -1), shadows=True), gb.PointLight(position=(-2, 0, 4), shadows=True)],
    ids=["sun", "lamp"],
)
def test_the_shadow_is_where_the_sphere_blocks_the_light(light):
    scene = gb.Scene()
    scene.add(quad(3), id=1)
    scene.add(gb.Spheres([(0, 0, 0.8)], 0.6), id=2)
    scene.add(light)
    camera = gb.Camera.look_at((0, -2, 4), (0.3, 0, 0), **SIZE)
    frame = gb.render(scene, camera, outputs=("shadow", "object_id", "position", "normal"))
    to_light = light.position - frame.position if isinstance(light, gb.PointLight) else -light.direction
    _, _, margin = hit_sphere(np.broadcast_arrays(frame.position, to_light), (0, 0, 0.8), 0.6)
    floor = frame.object_id == 1
    assert (floor & (margin > 0.15)).sum() > 200
    assert frame.shadow[floor & (margin > 0.15)].max() < 0.02
    assert frame.shadow[floor & (margin < -0.15)].min() > 0.98
    assert frame.shadow[(frame.object_id == 2) & (degrees_between(frame.normal, to_light) < 78)].min() > 0.98


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("kind", ["spheres", "single-sided spheres", "pixels", "squares"])
def test_a_crowd_is_drawn_as_the_plain_way_draws_it(case, kind):
    lens, center, radius, transform = CASES[case]
    random = np.random.default_rng(0)
    centers = center + radius * random.uniform(-2, 2, (1000, 3))
    colors = random.uniform(0, 1, (1000, 3))
    if "spheres" in kind:
        geometry = gb.Spheres(centers, radius * np.exp(random.uniform(-5, -1.2, 1000)), colors=colors)
    else:
        geometry = gb.Points(centers, colors=colors, size=1 if kind == "pixels" else 4.5)
    scene = gb.Scene()
    scene.add(geometry, gb.Material(double_sided="single" not in kind), transform)
    make_camera = gb.Camera.orthographic if "view_height" in lens else gb.Camera.look_at
    camera = make_camera(*AHEAD, **lens, width=101, height=70)
    fast, plain = (gb.render(scene, camera, (*OUTPUTS, "albedo"), fast_paths=on) for on in (True, False))
    same = fast.triangle_id == plain.triangle_id
    assert plain.mask.sum() > 30
    assert np.count_nonzero(~same) <= 2
    for name in "depth", "normal", "local_position", "uv", "albedo":
        np.testing.assert_allclose(fast[name][same], plain[name][same], rtol=1e-5, atol=1e-3, err_msg=name)


@pytest.mark.parametrize("geometry", [gb.Points, lambda centers: gb.Spheres(centers, 0.02)], ids=["points", "spheres"])
@pytest.mark.parametrize("pipeline", ["deferred", "forward"])
def test_a_crowd_keeps_its_shadows_and_its_bits_after_a_prepass(geometry, pipeline):
    scene = gb.Scene()
    scene.add(quad(2))
    scene.add(geometry(np.random.default_rng(0).uniform(0, 1, (5000, 3))), gb.Material())
    scene.add(gb.DirectionalLight(direction=(-1, -1, -1), shadows=True, shadow_resolution=128))
    camera = gb.Camera.look_at((0, 0, 4), (0, 0, 0), **SIZE)
    fast, prepassed, plain = (
        gb.render(scene, camera, ("hdr", "shadow", "depth"), pipeline=pipeline, **settings)
        for settings in ({"depth_prepass": False}, {"depth_prepass": True}, {"fast_paths": False})
    )
    assert all(np.array_equal(fast[name], prepassed[name]) for name in fast)
    assert (plain.shadow < 0.5).sum() > 300
    assert np.mean(np.abs(fast.shadow - plain.shadow) > 0.1) < 0.01
