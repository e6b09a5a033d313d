"""Ranking lights into per-pixel, per-vertex and harmonic tiers."""

import numpy as np
import pytest

import gbuffer as gb
from helpers import place, quad, same_bits, unit

CAMERA = gb.Camera.look_at((0, 0, 1.6), (0, 0, 0), fov_y_degrees=45, width=64, height=64)
MATTE = {"color": (1.0, 1.0, 1.0), "specular": (0, 0, 0), "roughness": 1.0}


def ball_under(lights, geometry=None, **material):
    scene = gb.Scene()
    node = scene.add(geometry or gb.shapes.sphere(), gb.Material(**material))
    for light in lights:
        scene.add(light)
    return scene, node


def spiral(count=8, **options):
    """Equal point lights in front of the origin, nearest first."""
    directions = unit(np.array([(np.cos(2.4 * i), np.sin(2.4 * i), 0.8) for i in range(count)]))
    return [gb.PointLight(position=d * (2 + 0.3 * i), intensity=4.0, **options) for i, d in enumerate(directions)]


def shares(scene, node, count):
    by_light = {id(tier.light): tier[1:] for tier in gb.light_tiers(scene, node, pixel_lights=count)}
    return np.array([by_light[id(light)] for light in scene.lights])


def letters(scene, node, count):
    return ["".join(np.array(list("ABCDEFGH"))[: len(tier)][tier > 0]) for tier in shares(scene, node, count).T]


def forward(scene, count, outputs=("hdr", "normal", "position", "mask"), **settings):
    return gb.render(scene, CAMERA, outputs, pipeline="forward", pixel_lights=count, **settings)


def test_eight_equal_lights_rank_by_distance():
    lights = spiral()
    scene, node = ball_under(lights)
    assert letters(scene, node, 4) == ["ABCD", "DEFG", "GH"]
    np.testing.assert_allclose(shares(scene, node, 4).sum(axis=1), 1)
    shuffled, node = ball_under(lights[::-1])
    assert [tier.light for tier in gb.light_tiers(shuffled, node, 4)] == shuffled.lights[::-1]


def test_lights_are_ranked_for_each_node():
    lights = spiral()
    scene, _ = ball_under(lights)
    beside_the_last = scene.add(gb.shapes.sphere(0.1), transform=place(lights[-1].position + 0.3))
    assert gb.light_tiers(scene, beside_the_last, 1)[0] == (lights[-1], 1, 0, 0)


def test_importance_overrides_brightness():
    lights = spiral()
    lights[0].importance, lights[7].importance = "not_important", "important"
    assert letters(*ball_under(lights), 3) == ["BCH", "ACDE", "EFG"]
    assert letters(*ball_under(lights), 0)[0] == "H"
    assert letters(*ball_under(lights), None) == ["ABCDEFGH", "", ""]


def test_the_main_light_is_always_per_pixel():
    assert letters(*ball_under(spiral(3)), 0)[0] == "A"
    faint_sun = gb.DirectionalLight(direction=(0, -1, 0), intensity=0.01)
    assert letters(*ball_under([*spiral(3), faint_sun]), 1) == ["D", "ABC", ""]


def test_only_point_lights_are_per_vertex():
    spot = gb.SpotLight(position=(0, 0, 2.1), direction=(0, 0, -1), inner_degrees=20, outer_degrees=30)
    suns = [gb.DirectionalLight(direction=(0, -1, 0), intensity=intensity) for intensity in (3, 2)]
    assert letters(*ball_under([*suns, spot, *spiral(4)]), 1) == ["A", "DEFG", "BC"]


def test_the_query_refuses_what_it_cannot_rank():
    scene, node = ball_under(spiral(2))
    for stranger in (scene.add(None), ball_under([])[1]):
        with pytest.raises(ValueError, match="node of this scene that has geometry"):
            gb.light_tiers(scene, stranger, 2)
    with pytest.raises(ValueError, match="pixel_lights"):
        gb.light_tiers(scene, node, -2)
    with pytest.raises(TypeError, match="node"):
        gb.light_tiers(scene, scene.lights[0], 2)


@pytest.mark.parametrize("count", [1, 2, 4])
@pytest.mark.parametrize("kind", ["point", "spot"])
def test_shares_change_smoothly_through_every_rank(kind, count):
    aim = {"direction": (0, 0, -1), "inner_degrees": 20, "outer_degrees": 30} if kind == "spot" else {}
    mover = (gb.SpotLight if aim else gb.PointLight)(position=(0, 0, 1), intensity=4.0, **aim)
    scene, node = ball_under([*spiral(), mover])
    history = []
    for distance in np.linspace(1.5, 5, 1500):
        mover.position = (0, 0, distance)
        history.append(shares(scene, node, count))
    assert history[0][-1].tolist() == [1, 0, 0]
    assert history[-1][-1].tolist() == [0, 0, 1]
    assert np.abs(np.diff(history, axis=0)).max() < 0.03


@pytest.mark.parametrize("rank", [2, 3, 6])
def test_the_picture_does_not_jump_when_two_lights_trade_ranks(rank):
    lights = spiral()
    scene, node = ball_under(lights, roughness=0.3)
    mover, pictures, orders = lights[rank + 1], [], []
    level = unit(mover.position) * np.linalg.norm(lights[rank].position)
    for factor in (0.9999, 1.0001):
        mover.position = level * factor
        pictures.append(forward(scene, 4).hdr)
        orders.append([tier.light for tier in gb.light_tiers(scene, node, 4)])
    assert orders[0] != orders[1]
    np.testing.assert_allclose(*pictures, rtol=5e-3, atol=1e-3)


def test_harmonics_have_the_known_values():
    towards = unit(np.array([0.9, 0.4, 0.0]))
    sun = gb.DirectionalLight(direction=-towards, intensity=np.pi, importance="not_important")
    frame = forward(ball_under([sun], **MATTE)[0], 0)
    t = frame.normal[frame.mask] @ towards
    assert t.min() < -0.9 and t.max() > 0.9
    expected = np.maximum((4 + 8 * t + 2.5 * (3 * t**2 - 1)) / 17, 0)
    np.testing.assert_allclose(frame.hdr[frame.mask][:, 0], expected, atol=1e-4)
    for direction, value in [((0, 0, -1), 1), ((1, 0, 0), 0.0882), ((0, 0, 1), 0.0588)]:
        sun.direction = direction
        assert forward(ball_under([sun], quad(), **MATTE)[0], 0).hdr[32, 32, 0] == pytest.approx(value, abs=1e-4)


@pytest.mark.parametrize("normals", [None, [(0, 0, 1)] * 4])
@pytest.mark.parametrize("vertex_lit", [False, True])
def test_vertex_lights_are_worked_out_at_the_corners(normals, vertex_lit):
    lamp = gb.PointLight(position=(0, 0, 0.3), importance="not_important")
    scene, node = ball_under([lamp], quad(0.5, normals=normals), vertex_lit=vertex_lit, **MATTE)
    at_corners = 0.3 / (0.5 + 0.3**2) ** 1.5 / np.pi
    for turn in (0, 180):  # a back face is lit from its own side
        node.transform = place(degrees=(0, turn, 0))
        frame = gb.render(scene, CAMERA, ("hdr", "mask")) if vertex_lit else forward(scene, 0)
        np.testing.assert_allclose(frame.hdr[frame.mask], at_corners, rtol=1e-4)


@pytest.mark.parametrize("geometry", [gb.shapes.sphere(), gb.Spheres([(0, 0, 0)], [0.5])], ids=["mesh", "impostor"])
def test_a_vertex_lit_material_is_lambertian_under_any_light(geometry):
    spot = gb.SpotLight(position=(0, 0, 3), direction=(0, 0, -1), inner_degrees=40, outer_degrees=50, color=(0, 1, 0))
    scene, _ = ball_under([gb.DirectionalLight(direction=(-1, 0, 0), color=(1, 0, 0)), spot], geometry, vertex_lit=True)
    scene.ambient = (0, 0, 0.25)
    frame = forward(scene, None)
    normal, offset = frame.normal[frame.mask], spot.position - frame.position[frame.mask]
    arriving = [3 * normal[:, 0], np.sum(normal * offset, -1) / np.linalg.norm(offset, axis=-1) ** 3]
    expected = np.column_stack([*np.maximum(arriving, 0) / np.pi, np.full(len(normal), 0.25)]) * 0.8
    np.testing.assert_allclose(frame.hdr[frame.mask], expected, atol=0.02)


@pytest.mark.parametrize("alpha", [1.0, 0.5])
def test_base_and_additive_passes_add_up_to_one_pass(alpha):
    sun = gb.DirectionalLight(direction=(-1, -1, -1), shadows=True, shadow_resolution=256)
    spot = gb.SpotLight(position=(0, 1, 2), direction=(0, -0.5, -1), inner_degrees=20, outer_degrees=30, shadows=True)
    scene, _ = ball_under([sun, spot, *spiral(3)], alpha=alpha, emission=(0.1, 0, 0))
    scene.add(quad(3), gb.Material(), place((0, 0, -0.6)))
    scene.ambient = (0.1, 0.1, 0.1)
    ranked, whole = (forward(scene, count, ("hdr", "alpha")) for count in (5, None))
    np.testing.assert_allclose(ranked.hdr, whole.hdr, rtol=1e-4, atol=1e-5)
    assert same_bits(ranked.alpha, whole.alpha)


def test_a_lightmapped_node_gets_no_harmonics():
    scene, node = ball_under(spiral(), lightmap_texture=np.zeros((1, 1, 3), np.float32))
    assert letters(scene, node, 4) == ["ABCD", "DEFG", ""]


def test_tiers_do_not_depend_on_outputs_or_the_prepass():
    scene, _ = ball_under(spiral())
    alone = forward(scene, 4, "hdr").hdr
    assert same_bits(alone, forward(scene, 4, "all").hdr)
    assert same_bits(alone, forward(scene, 4, "hdr", depth_prepass=True).hdr)


def test_vertex_lights_follow_a_geometry_hook():
    lamp = gb.PointLight(position=(1, 1, 2), importance="not_important")
    scene, node = ball_under([lamp])
    plain = forward(scene, 0).hdr
    node.material.geometry = "void geometry(Corner v[3]) { gb_emit(v[0]); gb_emit(v[1]); gb_emit(v[2]); }"
    assert plain.max() > 0.03
    np.testing.assert_allclose(forward(scene, 0).hdr, plain, atol=1e-4)
