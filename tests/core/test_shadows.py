"""Shadows against rays traced to the light."""

import numpy as np
import pytest

import gbuffer as gb
from helpers import place, public_file, quad, same_bits, unit
from raytracer import RayTracer


def agreement(scene, camera, light, tracer=None):
    """Of the pixels that face the light: the share that is shadowed, and how many lit and shadowed ones agree."""
    frame = gb.render(scene, camera, ("shadow", "position", "face_normal", "mask"))
    points, normals, shadow = (frame[name][frame.mask].astype(float) for name in ("position", "face_normal", "shadow"))
    size = np.linalg.norm(np.ptp(points, axis=0))
    is_sun = isinstance(light, gb.DirectionalLight)
    to_light = np.broadcast_to(-unit(light.direction), points.shape) if is_sun else light.position - points
    facing = np.sum(normals * unit(to_light), axis=-1) > 0
    if isinstance(light, gb.SpotLight):
        facing &= -unit(to_light) @ unit(light.direction) > np.cos(np.radians(light.outer_degrees))
    hits = (tracer or RayTracer(scene)).trace(points + normals * size * 2e-5, to_light)
    blocked = hits.distance < (np.inf if is_sun else 1)
    return blocked[facing].mean(), (shadow[facing & ~blocked] > 0.5).mean(), (shadow[facing & blocked] < 0.5).mean()


def simple_light(kind, scale):
    position = np.array([2.2, 2.4, 0.8]) * scale
    if kind == "directional":
        return gb.DirectionalLight(direction=-position, shadows=True)
    if kind == "point":
        return gb.PointLight(position=position, shadows=True)
    return gb.SpotLight(
        position=position, direction=-position, outer_degrees=80 if kind == "wide" else 40, shadows=True
    )


def simple_shapes(scale=1.0, floor=8.0):
    scene = gb.Scene()
    group = scene.add(None, transform=place(scale=scale))
    scene.add(gb.shapes.box((floor, 0.1, floor)), transform=place((0, -0.55, 0)), parent=group)
    scene.add(gb.shapes.box(), transform=place((0.2, 0, -1), (0, 25, 0)), parent=group)
    scene.add(gb.shapes.sphere(), transform=place((0.3, 0, 0.4)), parent=group)
    scene.add(gb.shapes.torus(), transform=place((0.5, 0.3, 1.4), (0, 0, 40)), parent=group)
    return scene, gb.Camera.look_at(
        np.array([-2.2, 2.6, 1.5]) * scale, (0, 0, 0), fov_y_degrees=45, width=200, height=150
    )


@pytest.mark.parametrize("kind", ["directional", "point", "spot", "wide"])
@pytest.mark.parametrize("scale", [1e-3, 1.0, 1e4])
def test_simple_shapes_at_any_scale(kind, scale):
    scene, camera = simple_shapes(scale)
    share, lit, shadowed = agreement(scene, camera, scene.add(simple_light(kind, scale)))
    assert 0.1 < share < 0.9
    assert min(lit, shadowed) > 0.97


def test_cascades_keep_shadows_sharp_on_a_huge_floor():
    scene, camera = simple_shapes(floor=2000)
    sun = scene.add(simple_light("directional", 1))
    assert min(agreement(scene, camera, sun)[1:]) > 0.97
    sun.cascades = 1
    assert min(agreement(scene, camera, sun)[1:]) < 0.9


def test_no_finer_cascade_is_drawn_for_a_view_that_is_all_in_shadow():
    scene, camera = simple_shapes(floor=120)
    sun = scene.add(simple_light("directional", 1))
    with gb.Renderer() as renderer:
        assert renderer.shadow_maps(scene, camera, sun)[1].any()
        scene.add(gb.shapes.plane(120), transform=place((0, 10, 0)))
        assert not renderer.shadow_maps(scene, camera, sun)[1].any()


@pytest.mark.parametrize("x", [0, 0.13, 0.26, 0.39])
def test_a_skylight_narrower_than_a_texel_of_the_first_cascade_lets_light_in(x):
    scene, half, roof = gb.Scene(), 0.1, gb.shapes.plane(1000)
    scene.add(gb.shapes.plane(20))
    for dx, dz in (1, 0), (-1, 0), (0, 1), (0, -1):
        scene.add(roof, transform=place((x + dx * (500 + half), 3, dz * (500 + half))))
    scene.add(gb.DirectionalLight(direction=(0, -1, 0), shadows=True))
    camera = gb.Camera.look_at((x, 2, 0.5), (x, 0, 0), width=200, height=150)
    frame = gb.render(scene, camera, ("shadow", "position"))
    in_patch = np.abs(frame.position - (x, 0, 0)).max(axis=-1) < half
    assert frame.shadow.sum() == pytest.approx(in_patch.sum(), rel=0.2) and in_patch.sum() > 100


SPONZA_LIGHTS = {
    "directional": lambda: gb.DirectionalLight(direction=(-0.3, -1, 0.15), shadows=True),
    "point": lambda: gb.PointLight(position=(0, 15, 12), shadows=True),
    "spot": lambda: gb.SpotLight(position=(20, 25, 42), direction=(-0.3, -0.4, -1), outer_degrees=55, shadows=True),
}


@pytest.fixture(scope="module")
def sponza():
    scene = gb.load(public_file("meshes/obj/sponza/sponza.obj"))
    for node in scene.nodes:
        node.material = gb.Material()  # the rays know nothing of cut-outs
    return scene, RayTracer(scene)


@pytest.mark.parametrize("kind", SPONZA_LIGHTS)
@pytest.mark.parametrize("view", [((-100, 25, 0), (0, 20, 0)), ((80, 45, -10), (0, 5, 0))])
def test_sponza(sponza, kind, view):
    scene = sponza[0].copy()
    light = scene.add(SPONZA_LIGHTS[kind]())
    share, lit, shadowed = agreement(scene, gb.Camera.look_at(*view, width=320, height=180), light, sponza[1])
    assert 0.1 < share < 0.9
    assert min(lit, shadowed) > 0.95


@pytest.mark.parametrize("kind", ["directional", "point", "spot"])
@pytest.mark.parametrize("elevation", [0.05, 0.3, 1.0])
def test_open_ground_has_no_acne(kind, elevation):
    scene = gb.Scene()
    scene.add(gb.shapes.box((6, 0.2, 6)), transform=place((0, -0.1, 0)))
    light = scene.add(simple_light(kind, 1))
    if kind != "directional":
        light.position = (2, 2 * elevation, 0.5)
    if kind != "point":
        light.direction = (-2, -2 * elevation, -0.5)
    frame = gb.render(scene, gb.Camera.look_at((1, 1.5, 2), (0, 0, 0), width=160, height=120), ("shadow", "hdr"))
    assert frame.shadow[frame.hdr.max(axis=-1) > 0].min() > 0.98
    assert (frame.hdr.max(axis=-1) > 0).mean() > 0.3


@pytest.mark.parametrize("axis", [*np.eye(3), *-np.eye(3)])
def test_a_point_light_shadows_along_every_axis(axis):
    scene = gb.Scene()
    scene.add(gb.shapes.box(6))
    scene.add(gb.shapes.sphere(0.2), transform=place(axis + np.roll(axis, 1) * 0.3 + np.roll(axis, 2) * 0.1))
    light = scene.add(gb.PointLight(position=(0, 0, 0), shadows=True, shadow_resolution=256))
    camera = gb.Camera.look_at(1.5 * axis, 3 * axis, np.roll(axis, 1), fov_y_degrees=100, width=96, height=96)
    share, lit, shadowed = agreement(scene, camera, light)
    assert share > 0.05
    assert min(lit, shadowed) > 0.97


@pytest.mark.parametrize("pipeline", ["deferred", "forward"])
def test_nodes_opt_out_of_casting_and_receiving(pipeline):
    scene = gb.Scene()
    floor, lid = scene.add(gb.shapes.plane(4)), scene.add(gb.shapes.plane(1), transform=place((0, 2, 0)))
    scene.add(gb.DirectionalLight(direction=(0, -1, 0), shadows=True))

    def middle():
        frame = gb.render(
            scene, gb.Camera.look_at((0, 1, 1), (0, 0, 0), width=9, height=9), ("shadow", "hdr"), pipeline=pipeline
        )
        return frame.shadow[4, 4], frame.hdr[4, 4, 0] > 0.5

    assert middle() == (0, False)
    lid.cast_shadows = False
    assert middle() == (1, True)
    lid.cast_shadows, floor.receive_shadows = True, False
    assert middle() == (1, True)


def test_reused_maps_never_go_stale():
    scene, camera = simple_shapes()
    light = scene.add(gb.SpotLight(position=(2, 3, 1), direction=(-2, -3, -1), shadows=True))
    box = scene.nodes[2]
    edits = [
        (box, "transform", place((0, 0.4, -0.5))),
        (box.geometry, "vertices", box.geometry.vertices * 0.5),
        (light, "position", (2, 3, 0)),
        (box.material, "color_texture", np.indices((4, 4, 4)).sum(axis=0) % 2 * 1.0),
        (box.material, "alpha_cutoff", 0.9),
        (box, "visible", False),
    ]
    before = gb.render(scene, camera, "shadow").shadow
    for part, name, value in edits:
        setattr(part, name, value)
        after = gb.render(scene, camera, "shadow").shadow
        with gb.Renderer() as fresh:
            assert same_bits(after, fresh.render(scene, camera, "shadow").shadow), name
        assert not same_bits(after, before), name
        before = after


def test_shadow_maps_as_arrays():
    scene = gb.Scene()
    scene.add(quad(1), transform=place((0, 0, -2)))
    scene.add(quad(9), transform=place((0, 0, -5)))
    spot = scene.add(gb.SpotLight(position=(0, 0, 0), direction=(0, 0, -1), shadows=True, shadow_resolution=64))
    point = scene.add(gb.PointLight(position=(0, 0, -3), shadows=True, shadow_resolution=32))
    camera = gb.Camera.framing(scene, width=8, height=8)
    with gb.Renderer() as renderer:
        maps = renderer.shadow_maps(scene, camera, spot)
        assert maps.shape == (1, 64, 64)
        assert maps[0, 32, 32] == pytest.approx(2, rel=1e-4)
        assert renderer.shadow_maps(scene, camera, point).shape == (6, 32, 32)
        with pytest.raises(ValueError, match="light of this scene"):
            renderer.shadow_maps(scene, camera, gb.PointLight(position=(0, 0, 0), shadows=True))
