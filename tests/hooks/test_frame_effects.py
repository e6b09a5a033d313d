"""The effects that read the frame they are drawn in."""

import numpy as np
import pytest
from scipy import ndimage

import gbuffer as gb
from helpers import place, quad, same_bits, unit
from hooks.stage import CENTRE, FRONT, X, Y, scene_of, showing, square

both_pipelines = pytest.mark.parametrize("pipeline", ["deferred", "forward"])


def unlit(color):
    return gb.Material(color=color, unlit=True)


@both_pipelines
def test_particles_fade_with_the_gap_behind_them(pipeline):
    slope = gb.Mesh([(-1, -1, 0), (1, -1, -2), (1, 0, -2), (-1, 0, 0)], [(0, 1, 2), (0, 2, 3)])
    scene = scene_of(unlit(0), slope)
    scene.add(quad(), gb.effects.soft_particles(1.5, color=1, alpha=0.8))
    expected = 0.8 * np.where(Y < 0, np.clip((X + 1) / 1.5, 0, 1), 1) * square()
    assert np.allclose(gb.render(scene, FRONT, "hdr", pipeline=pipeline).hdr[..., 0], expected, atol=1e-4)


@pytest.mark.parametrize("effect", ["soft_particles", "frosted_glass"])
def test_particles_and_glass_cast_no_shadow(effect):
    scene = scene_of(gb.Material(), quad(3))
    scene.add(quad(0.5), getattr(gb.effects, effect)(), place((1, 0, 2)))
    scene.add(gb.DirectionalLight(direction=(-1, 0, -1), shadows=True))
    assert gb.render(scene, FRONT, ("shadow", "hdr"), commands=[gb.effects.grab(scene)]).shadow.min() > 0.95


def behind_glass(material, wall="step(0.0, s.position.x)", half=3):
    scene = scene_of(showing(wall), quad(3), place((0, 0, -1)))
    scene.add(quad(half), material)
    return scene


def grabbed(scene, sigma=3, **settings):
    return gb.render(scene, FRONT, "hdr", commands=[gb.effects.grab(scene, sigma)], **settings).hdr


@both_pipelines
@pytest.mark.parametrize("frost", [0, 0.25, 1])
def test_glass_mixes_the_sharp_and_the_blurred_scene_and_tints_it(pipeline, frost):
    hdr = grabbed(behind_glass(gb.effects.frosted_glass(frost, color=(1, 0.5, 0.25))), pipeline=pipeline)
    sharp = (X > 0).astype(float)
    expected = (1 - frost) * sharp + frost * ndimage.gaussian_filter(sharp, 3, mode="nearest")
    assert np.allclose(hdr, expected[..., None] * (1, 0.5, 0.25), atol=0.01)


def bumped(frost):
    return gb.effects.frosted_glass(frost, distortion=10, normal_texture=[[np.array([0.6, -0.4, 0.48**0.5]) / 2 + 0.5]])


@pytest.mark.parametrize("frost", [0, 1])
def test_a_normal_map_moves_the_picture(frost):
    hdr = grabbed(behind_glass(bumped(frost), "s.position.xy + 2.0, 0"))
    assert np.allclose(
        hdr[square()][:, :2] - 2, np.column_stack([X[square()] + 6 / 16, Y[square()] - 4 / 16]), atol=0.005
    )


@pytest.mark.parametrize("frost", [0, 1])
def test_what_is_in_front_does_not_leak_into_glass(frost):
    scene = behind_glass(bumped(frost), "0, 0.5, 0", half=1.5)
    scene.add(quad(0.5), showing("100, 0, 0"), place((0, 0, 1)))
    scene.add(quad(0.25), showing("100, 0, 0"), place((1.75, 0, 1)))  # beside the glass
    hdr, front = grabbed(scene), square(half=0.5) | square(1.75, 0, 0.25)
    assert np.allclose(hdr[front], (100, 0, 0))
    assert np.allclose(hdr[~front], (0, 0.5, 0), atol=1e-4)


def test_ten_glass_objects_share_one_grab_and_one_blur():
    scene = scene_of(unlit(1), quad(3), place((0, 0, -1)))
    for i in range(10):
        scene.add(gb.shapes.box(0.3), gb.effects.frosted_glass(i / 9), place((0.35 * i - 1.6, 0, 0)))
    frame = gb.render(scene, FRONT, commands=[gb.effects.grab(scene)], profile=True)
    names = [step.name for step in frame.passes]
    assert [sum(word in name for name in names) for word in ("blit", "blur")] == [1, 1]
    assert frame.color.min() > 250


def test_glass_has_depth_and_does_not_depend_on_other_outputs():
    scene = behind_glass(bumped(0.5), half=1)
    commands = [gb.effects.grab(scene)]
    everything = gb.render(scene, FRONT, "all", commands=commands)
    assert np.allclose(everything.depth, np.where(square(), 5, 6))
    for name in ("color", "depth", "albedo"):
        assert same_bits(gb.render(scene, FRONT, name, commands=commands)[name], everything[name]), name


def test_hidden_glass_costs_no_blur():
    scene = behind_glass(gb.effects.frosted_glass())
    scene.nodes[1].visible = False
    assert "blur" not in repr(gb.effects.grab(scene))


def test_a_forward_reflection_is_the_offset_grab_with_four_fades():
    normal = np.array([0, 0.8, 0.6])
    material = gb.effects.forward_reflection(2, offset=0.3125, reach=4, max_depth=20, color=0)
    scene = scene_of(showing("s.position.xy + 2.0, 0"), quad(3), place((0, 0, -1)))
    scene.add(quad(1.5, normals=[normal] * 4), material)
    y = Y + 0.8 * 0.3125 * 4
    fades = (1 - (X / 2) ** 2) * np.maximum(1 - (y / 2) ** 2, 0) * (1 - 0.6) * (1 - 5 / 20) * (1 - 2**0.5 / 4)
    expected = 2 * fades[..., None] * np.dstack([X + 2, y + 2, 0 * X])
    assert np.allclose(grabbed(scene)[square(half=1.5)], expected[square(half=1.5)], atol=1e-3)


FACING = place(degrees=(90, 0, 0), scale=2.0)  # the decal's Y points at the camera


def with_decals(scene, *decals, camera=FRONT, outputs=("albedo", "normal", "hdr", "occlusion")):
    return gb.render(scene, camera, outputs, commands=[gb.effects.decals(*decals)])


def test_a_decal_is_upright_and_lit_as_the_material_would_be():
    picture = np.random.default_rng(0).integers(0, 256, (32, 32, 3), np.uint8)
    wall, textured = (
        scene_of(gb.Material(color=0.5, occlusion=0.5), quad(3), ambient=0.3),
        scene_of(gb.Material(color=1, occlusion=0.5, color_texture=picture), ambient=0.3),
    )
    for scene in (wall, textured):
        scene.add(gb.PointLight(position=(0, 1, 2), intensity=5))
    frame = with_decals(wall, gb.effects.Decal(FACING, color_texture=picture))
    assert np.allclose(frame.hdr[square()], gb.render(textured, FRONT, "hdr").hdr[square()], atol=0.005)
    assert np.allclose(frame.albedo[~square()], 0.5)
    assert np.allclose(frame.occlusion, 0.5)


def test_decals_blend_in_order():
    red, blue = gb.effects.Decal(FACING, color=(1, 0, 0)), gb.effects.Decal(FACING, color=(0, 0, 1), alpha=0.25)
    assert np.allclose(with_decals(scene_of(gb.Material()), red, blue).albedo[CENTRE], (0.75, 0, 0.25))


def test_a_normal_decal_leaves_the_colour():
    bump = unit(np.array([1, 2, 3]))
    frame = with_decals(scene_of(gb.Material(), quad(3)), gb.effects.Decal(FACING, normal_texture=[[bump / 2 + 0.5]]))
    assert np.allclose(frame.normal, np.where(square()[..., None], bump, (0, 0, 1)), atol=1e-3)
    assert np.allclose(frame.albedo, 0.8)


@pytest.mark.parametrize("transform", [place((0, 0, 1.1)), place(degrees=(0, 80, 0))], ids=["outside", "steep"])
def test_a_decal_skips_what_is_outside_or_edge_on(transform):
    frame = with_decals(scene_of(gb.Material(), None, transform), gb.effects.Decal(FACING, color=(1, 0, 0)))
    assert np.allclose(np.unique(frame.albedo), (0, 0.8))


def test_the_camera_may_be_inside_a_decals_box():
    camera = gb.Camera.look_at((0, 0, 0.5), (0, 0, 0), width=32, height=32)
    frame = with_decals(scene_of(gb.Material()), gb.effects.Decal(FACING, color=(1, 0, 0)), camera=camera)
    assert np.allclose(frame.albedo, (1, 0, 0))


@pytest.mark.parametrize(
    ("make", "error", "words"),
    [
        (lambda: gb.effects.frosted_glass(2), ValueError, "frost must be from 0 to 1"),
        (lambda: gb.effects.soft_particles(-1), ValueError, "softness must be 0 or more"),
        (lambda: gb.effects.grab(None), TypeError, "scene must be a gb.Scene"),
        (lambda: gb.effects.decals(gb.effects.Decal(FACING)), ValueError, "needs a color"),
        (lambda: gb.effects.decals([]), TypeError, "must be a gb.effects.Decal"),
        (lambda: gb.render(scene_of(gb.effects.frosted_glass()), FRONT), ValueError, "'effects_"),
    ],
)
def test_bad_arguments_are_named(make, error, words):
    with pytest.raises(error, match=words):
        make()


@pytest.mark.parametrize("kind", ["frosted", "transmissive"])
def test_the_nearest_face_of_a_concave_glass_is_the_one_seen(kind):
    def layers(order):
        vertices = np.concatenate([quad().vertices + np.array([0, 0, z]) for z in order])
        colors = np.repeat([(z, 1.0 - z, 0) for z in order], 4, axis=0)
        return gb.Mesh(vertices, np.concatenate([quad().faces, quad().faces + 4]), colors=colors)

    material = gb.effects.frosted_glass() if kind == "frosted" else gb.Material(color=1, transmission=1, roughness=0)
    for order in ((0, 1), (1, 0)):
        scene = scene_of(unlit(1), quad(3), place((0, 0, -1)))
        scene.add(layers(order), material)
        assert np.allclose(grabbed(scene)[square()], (1, 0, 0), atol=0.05)
