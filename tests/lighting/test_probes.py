"""Reflection probes."""

import numpy as np
import pytest

import gbuffer as gb
from helpers import pinhole_rays, place, quad, same_bits, unit

HALF = np.array([3.0, 1.5, 2.0])
CAMERA = gb.Camera.look_at((-1, 0.3, 1.6), (0.5, -1, 0), fov_y_degrees=70, width=64, height=64)
MIRROR = gb.Material(color=(1.0, 1.0, 1.0), metallic=1, roughness=0)
BALL = gb.shapes.sphere(0.6)


@pytest.fixture(scope="module")
def renderer():
    with gb.Renderer() as opened:
        yield opened


def room(position=(0.5, -0.2, 0.3), resolution=64):
    """A box whose walls glow with their own position, scaled into 0 to 1."""
    box = gb.shapes.box(2 * HALF)
    scene = gb.Scene(ambient=(0, 0, 0))
    walls = gb.Mesh(box.vertices, box.faces, colors=box.vertices / (2 * HALF) + 0.5)
    scene.add(walls, gb.Material(color=(1.0, 1.0, 1.0), unlit=True))
    scene.add(gb.ReflectionProbe(position=position, bounds=(-HALF, HALF), resolution=resolution))
    return scene


def wall_seen(origins, directions):
    with np.errstate(divide="ignore"):
        steps = ((np.copysign(HALF, directions) - origins) / directions).min(axis=-1, keepdims=True)
    return (origins + steps * directions) / (2 * HALF) + 0.5


@pytest.mark.parametrize("pipeline", ["deferred", "forward"])
def test_a_mirror_shows_the_walls_where_its_rays_hit_them(renderer, pipeline):
    scene = room(position=(0.5, -0.8, 0))
    ball = scene.add(BALL, MIRROR, place((0.4, -0.8, 0.1)))  # around the probe, which looks through it
    outputs = ("hdr", "indirect_specular", "position", "normal", "object_id")
    frame = renderer.render(scene, CAMERA, outputs, pipeline=pipeline)
    on = frame.object_id == ball.id
    rays, normal = unit(pinhole_rays(CAMERA))[on], frame.normal[on]
    expected = wall_seen(frame.position[on], rays - 2 * np.sum(rays * normal, -1, keepdims=True) * normal)
    assert on.sum() > 400
    np.testing.assert_allclose(frame.hdr[on], expected, atol=0.015)
    np.testing.assert_allclose(frame.indirect_specular[on], frame.hdr[on], atol=1e-3)
    assert not frame.indirect_specular[~on].any()


def test_a_floor_on_the_box_reflects_the_walls_far_from_the_probe(renderer):
    scene = room()
    floor = scene.add(gb.shapes.plane((6, 4)), MIRROR, place((0, -1.499, 0)))
    frame = renderer.render(scene, CAMERA, ("hdr", "position", "object_id"))
    on = frame.object_id == floor.id
    expected = wall_seen(frame.position[on], pinhole_rays(CAMERA)[on] * (1, -1, 1))
    clear_of_the_floor = expected[:, 1] > 0.05
    assert clear_of_the_floor.sum() > 1500
    np.testing.assert_allclose(frame.hdr[on][clear_of_the_floor], expected[clear_of_the_floor], atol=0.015)


def test_faces_are_upright_pictures_along_the_axes(renderer):
    scene = room(resolution=16)
    probe = scene.probes[0]
    faces = renderer.probe_faces(scene, probe)
    assert faces.shape == (6, 16, 16, 3) and faces.dtype == np.float32
    for face, forward in zip(faces, np.kron(np.eye(3), [[1], [-1]]), strict=True):
        up = (0, 0, forward[1]) if forward[1] else (0, 1, 0)
        camera = gb.Camera.look_at((0, 0, 0), forward, up, fov_y_degrees=90, width=16, height=16)
        np.testing.assert_allclose(face, wall_seen(probe.position, pinhole_rays(camera)), atol=2e-3)


def glowing_cell(scene, center, half, color, **options):
    """A probe inside a small glowing box, far above the origin, whose bounds reach down to it."""
    position = np.add(center, (0, 10, 0))
    scene.add(gb.shapes.box((2 * half, 18, 30)), gb.Material(color=color, unlit=True), place(position))
    scene.add(gb.ReflectionProbe(position=position, bounds=[np.subtract(center, half), position + half], **options))


@pytest.mark.parametrize("order", [1, -1])
def test_probes_fade_with_distance_smaller_over_larger(renderer, order):
    scene = gb.Scene(ambient=(0.0, 0.0, 1.0))
    scene.add(gb.shapes.plane(20), MIRROR)
    for cell in [((-2, 0, 0), 1.5, (1.0, 0, 0)), ((1, 0, 0), 1.0, (0, 1.0, 0))][::order]:
        glowing_cell(scene, *cell, blend_distance=2.0, resolution=8)
    camera = gb.Camera.orthographic((0, 0.5, 0), (0, 0, 0), (0, 0, -1), view_height=0.2, width=128, height=2)
    frame = renderer.render(scene, camera, ("hdr", "position"))
    x = frame.position[0, :, 0]
    red, green = (np.clip(1 - (np.abs(x - center) - half) / 2, 0, 1) for center, half in [(-2, 1.5), (1, 1)])
    expected = np.column_stack([red * (1 - green), green, (1 - red) * (1 - green)])
    np.testing.assert_allclose(frame.hdr[0], expected, atol=0.01)


@pytest.mark.parametrize("environment", [None, np.linspace(0, 2, 32).reshape(4, 8)], ids=["studio", "image"])
def test_the_distance_shows_where_a_probe_saw_nothing(renderer, environment):
    scene = gb.Scene(environment=environment)
    scene.add(BALL, gb.Material(metallic=1, roughness=0.3), place((0.5, -1, 0)))
    without = renderer.render(scene, CAMERA, "hdr").hdr
    scene.add(gb.ReflectionProbe(position=(0.5, -1, 0), bounds=(-HALF, HALF), resolution=8))
    np.testing.assert_allclose(renderer.render(scene, CAMERA, "hdr").hdr, without, rtol=1e-3, atol=1e-4)


def test_a_probe_follows_edits_time_and_only_but_not_history(renderer):
    scene = room(resolution=16)
    ball = scene.add(BALL, MIRROR, place((0.5, -0.8, 0)))
    pulse = gb.Material(unlit=True, surface="void surface(inout Surface s) { s.color = vec3(gb_time); }")
    behind_the_camera = scene.add(quad(), pulse, place((-1, 0, 1.9)))

    def picture(outputs="hdr", **settings):
        return renderer.render(scene, CAMERA, outputs, **settings).hdr

    first = picture()
    assert picture(time=3.0).max() > 2 > first.max()
    hidden = picture(only=[scene.nodes[0], ball])
    assert not same_bits(first, hidden)
    behind_the_camera.visible = False
    assert same_bits(hidden, picture())
    behind_the_camera.visible = True
    assert same_bits(first, picture("all"))


def test_geometry_outputs_capture_nothing(renderer):
    frame = renderer.render(room(), CAMERA, ("depth", "normal"), profile=True)
    assert "probes" not in {step.name for step in frame.passes}


def test_probes_move_with_an_added_scene():
    inner = gb.Scene()
    probe = inner.add(gb.ReflectionProbe(position=(1, 0, 0), bounds=(-HALF, HALF), blend_distance=0.5))
    outer = gb.Scene()
    outer.add(inner, transform=place((10, 0, 0), (0, 90, 0), 2.0))
    np.testing.assert_allclose(outer.probes[0].position, (10, 0, -2), atol=1e-12)
    np.testing.assert_allclose(outer.probes[0].bounds, [(6, -3, -6), (14, 3, 6)], atol=1e-12)
    assert outer.probes[0].blend_distance == pytest.approx(1)
    assert probe.position.tolist() == [1, 0, 0]


def test_bad_probes_are_refused():
    with pytest.raises(ValueError, match="low below high"):
        gb.ReflectionProbe(position=(0, 0, 0), bounds=(HALF, -HALF))
    with pytest.raises(ValueError, match="inside its bounds"):
        gb.ReflectionProbe(position=(9, 0, 0), bounds=(-HALF, HALF))
    with pytest.raises(ValueError, match="resolution"):
        gb.ReflectionProbe(position=(0, 0, 0), bounds=(-HALF, HALF), resolution=5000)


@pytest.mark.parametrize(("scale", "offset", "resolution"), [(1e-3, 0, 9), (1e4, 0, 100), (1, 1e7, 45)])
def test_a_rough_ball_vanishes_in_a_glowing_room_of_any_size_or_place(renderer, scale, offset, resolution):
    inner = gb.Scene()
    inner.add(gb.shapes.box(2 * HALF), gb.Material(color=(0.5, 0.5, 0.5), unlit=True))
    inner.add(BALL, gb.Material(color=(1.0, 1.0, 1.0), metallic=1, roughness=0.3), place((0.5, -0.8, 0)))
    inner.add(gb.ReflectionProbe(position=(0.5, -0.8, 0), bounds=(-HALF, HALF), resolution=resolution))
    scene = gb.Scene(ambient=(0, 0, 0))
    scene.add(inner, transform=place((offset, 0, 0), scale=scale))
    eye, target = np.array([(-1, 0.3, 1.6), (0.5, -1, 0)]) * scale + np.array([offset, 0, 0])
    frame = renderer.render(scene, gb.Camera.look_at(eye, target, width=32, height=32), "hdr")
    np.testing.assert_allclose(frame.hdr, 0.5, rtol=2e-3)
