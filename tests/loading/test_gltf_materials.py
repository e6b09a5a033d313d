"""glTF's materials, textures, lights and cameras, as they render."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import gbuffer as gb
from loading.model_files import (
    QUADRANTS,
    RED,
    SQUARE,
    SQUARE_NORMALS,
    SQUARE_UVS,
    Gltf,
    data_uri,
    dielectric,
    front_view,
    image_bytes,
    quadrant_colors,
    quadrant_image,
)

LINEAR_128 = 0.21586
UNLIT = {"extensions": {"KHR_materials_unlit": {}}}


@pytest.fixture
def gltf():
    return Gltf()


@pytest.fixture
def square(gltf, tmp_path):
    def load(material, attributes=None, **node):
        gltf.node(gltf.primitive(attributes, material=material), **node)
        return gltf.load(tmp_path)

    return load


def assert_middle(scene, atol=3e-3, **expected):
    frame = front_view(scene, tuple(expected), size=9)
    for name, value in expected.items():
        assert_allclose(frame[name][4, 4], value, rtol=4e-3, atol=atol, err_msg=name)


def test_the_default_material_is_rough_white_metal_seen_from_one_side(square):
    scene = square(None)
    assert_middle(scene, albedo=0, specular=1, roughness=1)
    scene.nodes[0].transform = np.diag([-1, 1, -1, 1])
    assert_middle(scene, mask=False)


@pytest.mark.parametrize(
    ("material", "node", "facing"),
    [
        ({"doubleSided": True}, {"rotation": [0, 1, 0, 0]}, 1),
        ({}, {"scale": [-1, 1, 1]}, 1),
        ({}, {"scale": [1, 1, -1]}, 0),
    ],
)
def test_sides_and_mirrors(square, material, node, facing):
    assert_middle(square(material, {"NORMAL": SQUARE_NORMALS}, **node), normal=(0, 0, facing))


def test_the_core_textures_multiply_their_factors(gltf, square):
    packed = gltf.texel(51, 102, 204)
    material = dielectric(
        baseColorFactor=[0.5, 1, 1, 1],
        baseColorTexture=gltf.texel(255, 128, 0),
        metallicFactor=0.5,
        roughnessFactor=0.5,
        metallicRoughnessTexture=packed,
    ) | {
        "occlusionTexture": packed | {"strength": 0.5},
        "emissiveFactor": [1, 0.5, 1],
        "emissiveTexture": gltf.texel(128, 255, 0),
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}},
    }
    color, metallic = np.array([0.5, LINEAR_128, 0]), 0.4
    assert_middle(
        square(material),
        albedo=color * (1 - metallic),
        specular=0.04 * (1 - metallic) + color * metallic,
        roughness=0.2,
        occlusion=0.6,
        emission=(4 * LINEAR_128, 2, 0),
    )


@pytest.mark.parametrize(
    ("attributes", "node", "expected"),
    [
        ({}, {}, (1, 2, 2)),
        ({"NORMAL": None}, {}, (1, 2, 2)),
        ({"TEXCOORD_0": SQUARE_UVS * np.float32([-3, 1])}, {}, (-1, 2, 2)),
        ({"TANGENT": [[1, 0, 0, 1]] * 4}, {}, (1, 2, 2)),
        ({"TANGENT": [[1, 0, 0, -1]] * 4}, {}, (1, -2, 2)),
        ({"TANGENT": [[0, 1, 0, 1]] * 4}, {}, (-2, 1, 2)),
        ({"TANGENT": [[0, 1, 0, 1]] * 4, "NORMAL": None}, {}, (1, 2, 2)),
        ({}, {"scale": [-1, 1, 1]}, (-1, 2, 2)),
        ({"TANGENT": [[1, 0, 0, 1]] * 4}, {"scale": [-1, 1, 1]}, (-1, 2, 2)),
        ({}, {"rotation": [0, 1, 0, 0]}, (1, -2, 2)),
        ({"TANGENT": [[1, 0, 0, 1]] * 4}, {"rotation": [0, 1, 0, 0]}, (1, -2, 2)),
    ],
)
def test_normal_maps(gltf, square, attributes, node, expected):
    material = {"normalTexture": gltf.texel(170, 213, 213), "doubleSided": True}
    scene = square(material, {"NORMAL": SQUARE_NORMALS} | attributes, **node)
    assert_middle(scene, normal=np.divide(expected, 3), atol=0.01)


@pytest.mark.parametrize("broken", [{"NORMAL": np.full((4, 3), np.nan, np.float32)}, {"TANGENT": [[0, 0, 0, 1]] * 4}])
def test_normals_and_tangents_without_a_direction_are_derived(gltf, square, broken):
    scene = square({"normalTexture": gltf.texel(170, 213, 213)}, {"NORMAL": SQUARE_NORMALS} | broken)
    assert_middle(scene, normal=np.divide((1, 2, 2), 3), atol=0.01)


@pytest.mark.parametrize("colors", [np.float32([[1, 0.2, 0]] * 4), np.uint8([[255, 51, 0, 255]] * 4)])
def test_vertex_colours_are_linear(gltf, square, colors):
    attribute = gltf.accessor(colors, normalized=colors.dtype == np.uint8)
    assert_middle(square(dielectric(baseColorFactor=[0.5, 1, 1, 1]), {"COLOR_0": attribute}), albedo=(0.5, 0.2, 0))


@pytest.mark.parametrize(
    ("fields", "alpha"),
    [
        ({}, 1),
        ({"alphaMode": "BLEND"}, 0.3),
        ({"alphaMode": "MASK"}, 0),
        ({"alphaMode": "MASK", "alphaCutoff": 0.25}, 1),
    ],
)
def test_alpha_modes(gltf, square, fields, alpha):
    material = dielectric(baseColorFactor=[1, 1, 1, 0.5], baseColorTexture=gltf.texel(9, 9, 9, 153)) | fields
    assert_middle(square(material), alpha=alpha)


@pytest.mark.parametrize(("wrap", "columns"), [(10497, [0, 1]), (33071, [1, 1]), (33648, [1, 0])])
def test_wrap_modes(gltf, square, wrap, columns):
    texture = gltf.texture(quadrant_image(), wrapS=wrap, wrapT=10497)
    scene = square(dielectric(baseColorTexture=texture), {"TEXCOORD_0": SQUARE_UVS + 1})
    assert_array_equal(quadrant_colors(scene), QUADRANTS[:, columns])


def test_nearest_filter(gltf, square):
    scene = square(dielectric(baseColorTexture=gltf.texture(image_bytes(QUADRANTS), magFilter=9728)) | UNLIT)
    assert_array_equal(front_view(scene, ("color",)).color, QUADRANTS.repeat(16, axis=0).repeat(16, axis=1))


@pytest.mark.parametrize(
    ("reference", "transform", "expected"),
    [
        ({"texCoord": 1}, {}, QUADRANTS[::-1, ::-1]),
        ({"texCoord": 2}, {}, QUADRANTS.transpose(1, 0, 2)),
        ({}, {"texCoord": 1}, QUADRANTS[::-1, ::-1]),
        ({}, {"offset": [0.5, 0]}, QUADRANTS[:, ::-1]),
        ({}, {"scale": [1, 0.5]}, QUADRANTS[[0, 0]]),
        ({}, {"offset": [0, 1], "rotation": np.pi / 2}, np.rot90(QUADRANTS, -1)),
    ],
)
def test_uv_sets_and_transforms(gltf, square, reference, transform, expected):
    texture = gltf.texture(quadrant_image()) | reference | {"extensions": {"KHR_texture_transform": transform}}
    attributes = {"TEXCOORD_1": 1 - SQUARE_UVS, "TEXCOORD_2": SQUARE_UVS[:, ::-1]}
    assert_array_equal(quadrant_colors(square(dielectric(baseColorTexture=texture), attributes)), expected)


def test_webp_in_a_data_uri_is_preferred_to_its_fallback(gltf, square):
    texture = gltf.texel(0, 0, 0)
    webp = gltf.add("images", uri=data_uri(image_bytes([[RED]], "WEBP", lossless=True)))
    gltf.json["textures"][0]["extensions"] = {"EXT_texture_webp": {"source": webp}}
    assert_middle(square(dielectric(baseColorTexture=texture)), albedo=(1, 0, 0))


def test_unlit_ignores_emission(gltf, square):
    material = dielectric(baseColorTexture=gltf.texel(200, 100, 7)) | UNLIT | {"emissiveFactor": [1, 1, 1]}
    assert_middle(square(material), color=(200, 100, 7))


def test_ior_and_specular(gltf, square):
    specular = {
        "specularFactor": 0.5,
        "specularTexture": gltf.texel(0, 0, 0, 204),
        "specularColorFactor": [2, 1, 20],
        "specularColorTexture": gltf.texel(255, 128, 255),
    }
    material = dielectric() | {"extensions": {"KHR_materials_ior": {"ior": 2}, "KHR_materials_specular": specular}}
    assert_middle(square(material), specular=np.minimum(np.array([2, LINEAR_128, 20]) / 9, 1) * 0.4)


def test_specular_glossiness(gltf, square):
    glossy = {
        "diffuseFactor": [0.5, 0.5, 0.5, 1],
        "diffuseTexture": gltf.texel(255, 128, 0),
        "specularFactor": [0.2, 0.2, 0.2],
        "glossinessFactor": 0.5,
        "specularGlossinessTexture": gltf.texel(0, 128, 255, 204),
    }
    scene = square({"extensions": {"KHR_materials_pbrSpecularGlossiness": glossy}})
    assert_middle(scene, albedo=(0.5, LINEAR_128 / 2, 0), specular=(0, LINEAR_128 / 5, 0.2), roughness=0.6)


def glass(roughness, **transmission):
    extensions = {"KHR_materials_transmission": {"transmissionFactor": 1} | transmission}
    return dielectric(baseColorFactor=[1, 0.5, 0.25, 1], roughnessFactor=roughness) | {"extensions": extensions}


def seen_in_the_dark(gltf, square, material):
    """A surface that is black on the left and white on the right, seen through a pane."""
    halves = gltf.texture(image_bytes([[0, 255]]), magFilter=9728)
    gltf.node(gltf.primitive(material=dielectric(baseColorTexture=halves) | UNLIT), translation=[0, 0, -1])
    scene = square(material)
    scene.ambient = (0, 0, 0)
    return front_view(scene, ("hdr",), size=64).hdr[32]


def test_smooth_glass_tints_what_is_behind_it(gltf, square):
    row = seen_in_the_dark(gltf, square, glass(0, transmissionTexture=gltf.texel(204, 0, 0)))
    assert_allclose(row[:31], 0, atol=0.01)
    assert_allclose(row[33:], np.tile(np.multiply([1, 0.5, 0.25], 0.8 * 0.96), (31, 1)), atol=0.01)


def test_rough_glass_blurs_what_is_behind_it(gltf, square):
    red = seen_in_the_dark(gltf, square, glass(0.6))[:, 0]
    assert np.diff(red).min() > -1e-3
    assert np.diff(red).max() < 0.3
    assert red[-1] - red[0] > 0.3


@pytest.mark.parametrize(
    ("light", "irradiance"),
    [
        ({"type": "directional"}, 8),
        ({"type": "point"}, 8 / 4),
        ({"type": "point", "range": 4}, 8 / 4 * (1 - 0.5**4)),
        ({"type": "spot", "spot": {"innerConeAngle": 0.1, "outerConeAngle": 1.5707964}}, 8 / 4),
    ],
)
def test_lights_follow_their_nodes_but_not_their_scale(gltf, square, light, irradiance):
    gltf.json["extensions"] = {"KHR_lights_punctual": {"lights": [light | {"intensity": 8, "color": [1, 0.5, 0]}]}}
    lamp = gltf.add("nodes", translation=[0, 0, 0.5], extensions={"KHR_lights_punctual": {"light": 0}})
    gltf.add("nodes", children=[lamp], translation=[0, 0, 1], scale=[2, 2, 2])
    brdf = 0.96 / np.pi + 0.04 / (4 * np.pi)  # roughness 1, lit and seen head-on
    assert_middle(square(dielectric()), hdr=np.multiply([1, 0.5, 0], irradiance * brdf), atol=0.01)


def test_cameras(gltf, square):
    gltf.add("cameras", type="perspective", perspective={"yfov": np.pi / 2, "aspectRatio": 2, "znear": 0.1})
    gltf.add("cameras", type="orthographic", orthographic={"xmag": 2, "ymag": 4, "znear": 0, "zfar": 9})
    for camera in (1, 0):
        gltf.add("nodes", camera=camera, translation=[4, 0, 0], rotation=[0, 0.5**0.5, 0, 0.5**0.5], scale=[3, 3, 3])
    perspective, orthographic = square(None).cameras
    assert (perspective.width, perspective.height, orthographic.width) == (960, 480, 240)
    assert_allclose(perspective.project([0, 2, -1]), [479.5 + 60, 239.5 - 120, 4], atol=1e-4)
    assert_allclose(orthographic.project([0, 2, -1]), [119.5 + 60, 239.5 - 120, 4], atol=1e-4)


def test_points_and_lines_are_unlit_and_write_depth_and_ids(gltf, tmp_path):
    material = dielectric(baseColorFactor=[1, LINEAR_128, 0, 1])
    gltf.node(gltf.primitive({"POSITION": SQUARE * 2, "TEXCOORD_0": None}, None, material, mode=0))
    gltf.node(gltf.primitive({"POSITION": [[-9, 0, 1], [9, 0, 1]], "TEXCOORD_0": None}, None, material, mode=1))
    scene = gltf.load(tmp_path)
    frame = front_view(scene, ("color", "depth", "object_id", "triangle_id"), size=9, view_height=9)
    expected = np.zeros((9, 9), int)
    expected[2::4, 2::4], expected[4] = (node.id for node in scene.nodes)
    assert_array_equal(frame.object_id, expected)
    assert_array_equal(frame.triangle_id[2::4, 2::4], [[3, 2], [0, 1]])
    assert_array_equal(frame.color[expected > 0], [[255, 128, 0]] * 13)
    assert_allclose(frame.depth[[2, 4], 2], [10, 9], rtol=1e-5)
    assert isinstance(scene.nodes[0].geometry, gb.Points)
