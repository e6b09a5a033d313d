"""The forward pipeline against the deferred one, and baked light."""

import numpy as np
import pytest

import gbuffer as gb
from helpers import byte_difference, place, public_file, quad, same_bits

CAMERA = gb.Camera.look_at((1.5, 1.6, 2.6), (0, 0.3, 0), fov_y_degrees=55, width=160, height=120)
GEOMETRY = (
    "depth",
    "mask",
    "position",
    "normal",
    "face_normal",
    "albedo",
    "roughness",
    "object_id",
    "triangle_id",
    "uv",
)
NOISE = np.random.default_rng(0).integers(0, 256, (16, 16, 3), np.uint8)


def still_life():
    scene = gb.Scene(background=(0.1, 0.2, 0.3))
    scene.add(gb.shapes.plane(6), gb.Material(roughness=0.2))
    scene.add(gb.shapes.sphere(), gb.Material(color="#e8b84a", metallic=1, roughness=0.1), place((-1, 0.5, 0)))
    scene.add(gb.shapes.torus(), gb.Material(color="#d9593d", emission=(0.1, 0, 0)), place((0, 0.4, 0.7), (40, 0, 0)))
    scene.add(gb.shapes.box(), gb.Material(color="#3d7fd9", occlusion=0.5), place((1, 0.5, -0.3), (0, 30, 0)))
    return scene


def add_shadows(scene):
    options = {"shadows": True, "shadow_resolution": 256}
    scene.add(gb.DirectionalLight(direction=(-1, -2, -0.5), intensity=1.5, **options))
    scene.add(gb.PointLight(position=(0, 1.5, -1), **options))
    scene.add(gb.SpotLight(position=(-2, 2, 1), direction=(2, -2, -1), inner_degrees=20, outer_degrees=35, **options))
    scene.nodes[3].receive_shadows = False


def add_many_lights(scene):
    random = np.random.default_rng(1)
    for position in random.uniform((-3, 0.2, -3), (3, 1.5, 3), (60, 3)):
        scene.add(gb.PointLight(position=position, color=random.random(3), intensity=0.5, range=1.5))


def add_textures(scene):
    bumps = (NOISE // 4 + np.array([96, 96, 190])).astype(np.uint8)
    for node in scene.nodes:
        node.material.update(color_texture=NOISE, metallic_roughness_texture=NOISE, normal_texture=bumps)


def add_environment(scene):
    scene.environment = gb.Environment(NOISE, rotation_degrees=30)
    scene.add(
        gb.ReflectionProbe(position=(-1, 0.5, 0), bounds=[(-2, 0, -2), (2, 3, 2)], blend_distance=1, resolution=16)
    )


def assert_pipelines_agree(scene, camera=CAMERA, **settings):
    deferred, forward = (
        gb.render(scene, camera, ("color", *GEOMETRY), pipeline=name, **settings) for name in ("deferred", "forward")
    )
    assert deferred.color.std() > 10
    assert np.mean(byte_difference(deferred.color, forward.color).max(axis=-1) <= 2) >= 0.995
    assert [name for name in GEOMETRY if not same_bits(deferred[name], forward[name])] == []
    assert same_bits(forward.color, gb.render(scene, camera, "color", pipeline="forward", **settings).color)


@pytest.mark.parametrize("dress", [add_shadows, add_many_lights, add_textures, add_environment])
def test_the_pipelines_agree(dress):
    scene = still_life()
    dress(scene)
    assert_pipelines_agree(scene)


def test_the_pipelines_agree_on_a_real_model():
    scene = gb.load(public_file("gltf/DamagedHelmet/glTF-Binary/DamagedHelmet.glb"))
    scene.environment = public_file("environments/venice_sunset_1k.hdr")
    assert_pipelines_agree(scene, gb.Camera.framing(scene, width=160, height=120), tonemap="neutral")


@pytest.mark.parametrize("dress", [add_shadows, add_many_lights])
def test_a_forward_material_in_a_deferred_frame_looks_the_same(dress):
    scene = still_life()
    dress(scene)
    outputs = ("color", "stencil", *GEOMETRY)
    before = gb.render(scene, CAMERA, outputs)
    ring = scene.nodes[2]
    ring.material.forward = True
    after = gb.render(scene, CAMERA, outputs)
    assert np.mean(byte_difference(before.color, after.color).max(axis=-1) <= 2) >= 0.995
    assert [name for name in GEOMETRY if not same_bits(before[name], after[name])] == []
    assert np.array_equal(after.stencil & 128 > 0, after.mask & (after.object_id != ring.id))


@pytest.mark.parametrize("pipeline", ["deferred", "forward"])
def test_a_lightmap_is_read_through_the_second_uvs(pipeline):
    baked = np.array([[(1, 0, 0), (0, 2, 0)], [(0, 0, 3), (1, 1, 1)]], np.float32)
    material = gb.Material(
        color=(0.5, 0.25, 0.8),
        lightmap_texture=baked,
        lightmap_intensity=2,
    )
    scene = gb.Scene(ambient=(0, 0, 0))
    scene.add(quad(uvs2=1 - quad().uvs), material)
    camera = gb.Camera.orthographic((0, 0, 1), (0, 0, 0), view_height=2, width=2, height=2)
    expected = 2 * baked[::-1, ::-1] * material.color
    np.testing.assert_allclose(gb.render(scene, camera, "hdr", pipeline=pipeline).hdr, expected, atol=1e-3)
