"""How reflections join the picture, and what their options do."""

import numpy as np
import pytest

import gbuffer as gb
from helpers import place, quad, unit
from screen_scenes import mirror, shapes, shapes_camera

WALL = np.array([0.9, 0.5, 0.1])


def metal(roughness):
    return gb.Material(color=(1, 1, 1), metallic=1.0, roughness=roughness)


def wall_on(floor, ambient=0.2):
    """A glowing wall at z = 0, 1 high and 4 wide, on a floor."""
    scene = gb.Scene(ambient=(ambient,) * 3)
    scene.add(gb.shapes.plane(20), floor, id=1)
    scene.add(quad(), gb.Material(color=WALL, unlit=True), place((0, 0.5, 0)) @ np.diag([2, 0.5, 1, 1]), id=2)
    return scene


def towards_wall(eye=(0, 1, 4), width=192):
    return gb.Camera.look_at(eye, (0, 0, 0), width=width, height=144)


def reflect(scene, camera, **options):
    outputs = ("reflection", "reflection_hit", "position", "depth", "object_id")
    return gb.render(scene, camera, outputs=outputs, ssr=gb.SSR(**options))


def sure(frame):
    pixels = frame.reflection[..., 3] > 0.999
    assert pixels.sum() > 200
    return pixels


@pytest.mark.parametrize("pipeline", ["deferred", "forward"])
@pytest.mark.parametrize("floor", [metal(0.0), gb.Material(roughness=0.2, occlusion=0.5), gb.Material()])
def test_it_replaces_the_surroundings(pipeline, floor):
    scene, settings = wall_on(floor), {"pipeline": pipeline, "ssao": True}
    plain = gb.render(scene, towards_wall(), outputs=("hdr", "indirect_specular"), **settings)
    frame = gb.render(scene, towards_wall(), outputs=("hdr", "reflection"), ssr=True, **settings)
    radiance, confidence = frame.reflection[..., :3], frame.reflection[..., 3:]
    assert (confidence > 0.3).sum() > 300
    assert np.allclose(radiance[confidence[..., 0] > 0.01], WALL, atol=2e-3)
    expected = plain.hdr + confidence * plain.indirect_specular * (radiance / 0.2 - 1)
    assert np.allclose(frame.hdr, expected, atol=1e-4)


def test_a_white_mirror_is_as_bright_as_what_it_shows_without_ambient_light():
    frame = gb.render(wall_on(mirror(), ambient=0), towards_wall(), outputs=("hdr", "reflection"), ssr=True)
    assert np.allclose(frame.hdr[sure(frame)], WALL, rtol=0.02)


@pytest.mark.parametrize("width", [192, 101])
def test_hits_on_a_flat_wall_are_exact_and_empty_pixels_are_marked(width):
    camera = towards_wall(width=width)
    frame = reflect(wall_on(mirror()), camera)
    start = frame.position[sure(frame)].astype(float)
    direction = (start - camera.position) * (1, -1, 1)
    expected = camera.project(start - direction * start[:, 2:] / direction[:, 2:])[:, :2]
    assert np.abs(frame.reflection_hit[sure(frame)] - expected).max() < 0.02
    missed = np.isnan(frame.reflection_hit).all(-1)
    assert missed[frame.object_id != 1].all()
    assert not frame.reflection[missed].any()


def share_of_lobe_on_wall(position, eye, roughness):
    """Integrates GGX's visible normals over a grid of slopes, for a floor point."""
    u, angle = np.meshgrid((np.arange(200) + 0.5) / 200, (np.arange(200) + 0.5) / 200 * 2 * np.pi)
    slope = roughness**2 * np.sqrt(u / (1 - u))
    facet = unit(np.dstack([slope * np.cos(angle), np.ones_like(u), slope * np.sin(angle)]))
    view = unit(eye - position)
    weight = np.maximum(facet @ view, 0) / facet[..., 1]
    ray = 2 * (facet @ view)[..., None] * facet - view
    x, y, _ = np.moveaxis(position - ray * position[2] / ray[..., 2:], -1, 0)
    return np.average((ray[..., 2] < 0) & (abs(x) < 2) & (abs(y) < 1), weights=weight)


@pytest.mark.parametrize("roughness", [0.2, 0.35, 0.5])
def test_the_blur_follows_the_ggx_lobe(roughness):
    camera = towards_wall()
    frame = reflect(wall_on(metal(roughness)), camera)
    rows = range(80, 136, 4)
    expected = [share_of_lobe_on_wall(frame.position[row, 96], camera.position, roughness) for row in rows]
    assert np.ptp(expected) > 0.4
    assert np.abs(frame.reflection[rows, 96, 3] - expected).max() < 0.12


def test_roughness_from_a_texture_is_traced_like_the_same_number():
    for roughness in (0.0, 0.2, 0.6):
        texture = np.full((2, 2, 3), (0, roughness, 1), np.float32)
        textured = gb.Material(color=(1, 1, 1), metallic=1.0, roughness=1.0, metallic_roughness_texture=texture)
        a, b = (reflect(wall_on(floor), towards_wall()).reflection[..., 3] for floor in (textured, metal(roughness)))
        assert a.max() > 0.5
        assert np.abs(a - b).mean() < 1e-3


def ramp(limit, value):
    return np.clip(4 - 4 * value / limit, 0, 1)


def smoothstep(x):
    x = np.clip(x, 0, 1)
    return x * x * (3 - 2 * x)


@pytest.mark.parametrize(
    ("name", "value"),
    [("max_distance", 1.5), ("max_depth", 3.5), ("edge_fade", 0.5), ("facing_fade", 2.0), ("intensity", 0.4)],
)
def test_each_fade_has_its_closed_form(name, value):
    scene, camera = wall_on(mirror()), towards_wall()
    unfaded = {"edge_fade": 0.0, "facing_fade": 0.0}
    full = reflect(scene, camera, **unfaded)
    pixels = sure(full)
    start, hit = full.position[pixels].astype(float), full.reflection_hit[pixels] + 0.5
    sight = unit(start - camera.position)
    expected = {
        "max_distance": ramp(value, -start[:, 2] / sight[:, 2]),
        "max_depth": ramp(value, full.depth[pixels]),
        "edge_fade": smoothstep(np.minimum(hit, (192, 144) - hit).min(-1) / (value * 144)),
        "facing_fade": smoothstep((1 + np.sum(sight * sight * (1, -1, 1), -1)) / value),
        "intensity": np.full(len(start), value),
    }[name]
    assert expected.min() < 0.95
    faded = reflect(scene, camera, **{**unfaded, name: value})
    assert np.allclose(faded.reflection[pixels][:, 3], expected, atol=3e-3)


def test_nothing_rougher_than_the_limit_reflects():
    frame = reflect(wall_on(metal(0.5)), towards_wall(), max_roughness=0.45)
    assert not frame.reflection.any()
    assert np.isnan(frame.reflection_hit).all()


def test_thickness_fills_in_what_the_camera_cannot_see():
    thin, thick = (reflect(shapes(mirror()), shapes_camera(), thickness=t).reflection[..., 3] > 0.5 for t in (0.01, 2))
    assert thick.sum() > 1.1 * thin.sum()


def test_steps_limit_how_far_rays_get():
    few, many = (reflect(wall_on(mirror()), towards_wall(), steps=n).reflection[..., 3].sum() for n in (6, 256))
    assert 0 < few < many / 2


def test_a_bare_floor_does_not_reflect_itself():
    for roughness in (0.0, 0.2, 0.5):
        scene = gb.Scene()
        scene.add(gb.shapes.plane(200), metal(roughness), place(degrees=(3, 20, 7)))
        assert not reflect(scene, towards_wall((0, 0.3, 4))).reflection.any()
