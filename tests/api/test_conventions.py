"""Axes, arrays and colours."""

import numpy as np
import pytest
from PIL import Image

import gbuffer as gb
from helpers import place, quad, same_bits

FRONT = gb.Camera.orthographic((0, 0, 5), (0, 0, 0), view_height=2, width=16, height=16)
VERTICES = np.array([(0, 0, 0), (1, 0, 0), (0, 1, 0)])
DTYPES = ["?", "i1", "u1", "i2", "u4", "u8", "f2", "f4", "g", ">f8", ">i4"]
LINEAR_OF_128 = 0.2158605


def scene_of(geometry, material=None, transform=None):
    scene = gb.Scene()
    scene.add(geometry, material, transform)
    return scene


def test_y_is_up_x_is_right_and_matrices_multiply_columns():
    mask = gb.render(scene_of(quad(0.25), transform=place((0.75, 0.75, 0))), FRONT, "mask").mask
    expected = np.zeros((16, 16), bool)
    expected[:4, -4:] = True
    assert np.array_equal(mask, expected)


def test_texture_coordinates_start_top_left():
    texels = np.array([[(255, 0, 0), (0, 255, 0)], [(0, 0, 255), (9, 9, 9)]], np.uint8)
    material = gb.Material(color=1, unlit=True, color_texture=gb.Texture(texels, filter="nearest"))
    assert np.array_equal(gb.render(scene_of(quad(), material), FRONT).color[4::8, 4::8], texels)


@pytest.mark.parametrize(("uv_set", "expected"), [(None, 0.75), (0, 0.25), (1, 0.75)])
def test_a_lightmap_reads_the_second_uvs_unless_told_otherwise(uv_set, expected):
    mesh = gb.Mesh(quad().vertices, quad().faces, uvs=np.full((4, 2), 0.25), uvs2=np.full((4, 2), 0.75))
    baked = gb.Texture([[0.25, 0.75]], filter="nearest", uv_set=uv_set)
    frame = gb.render(scene_of(mesh, gb.Material(color=1, lightmap_texture=baked)), FRONT, "emission")
    assert frame.emission == pytest.approx(expected, abs=0.04)


def test_outputs_are_the_callers_own():
    scene = scene_of(gb.shapes.sphere(segments=8))
    frame = gb.render(scene, FRONT, "all")
    kept = {name: array.copy() for name, array in frame.items()}
    gb.render(scene_of(quad()), FRONT, "all")
    for name, array in frame.items():
        assert array.flags.c_contiguous and array.flags.writeable and array.shape[:2] == (16, 16), name
        assert same_bits(array, kept[name]), name
        array[...] = 1
    assert all(same_bits(array, kept[name]) for name, array in gb.render(scene, FRONT, "all").items())


@pytest.mark.parametrize(
    ("spelling", "linear"),
    [
        ((0.5, 0.25, 1), (0.5, 0.25, 1)),
        ([1, 0, 0], (1, 0, 0)),
        (0.5, (0.5, 0.5, 0.5)),
        ("#FF8000", (1, LINEAR_OF_128, 0)),
        (np.array([255, 128, 0], np.uint8), (1, LINEAR_OF_128, 0)),
        (np.array([1, 0.5, 0], np.float16), (1, 0.5, 0)),
    ],
)
def test_colour_spellings(spelling, linear):
    light = gb.PointLight(position=(0, 0, 0), color=spelling)
    for color in gb.Material(color=spelling).color, gb.Scene(background=spelling).background, light.color:
        assert color == pytest.approx(linear, abs=1e-6)


@pytest.mark.parametrize(
    "make",
    [
        lambda color: gb.Material(color=color),
        lambda color: gb.Scene(background=color),
        lambda color: gb.DirectionalLight(direction=(0, -1, 0), color=color),
        lambda color: gb.render(gb.Scene(), FRONT, background=color),
    ],
)
def test_bytes_in_a_sequence_are_refused_with_both_right_spellings(make):
    with pytest.raises(ValueError, match=r'"#ff0000".*\(1\.0, 0\.0, 0\.0\)'):
        make((255, 0, 0))


def test_only_colours_decode_as_srgb(tmp_path):
    grey = np.full((2, 2, 3), 128, np.uint8)
    Image.fromarray(grey).save(tmp_path / "grey.png")
    spellings = [grey, grey[..., 0], Image.fromarray(grey), tmp_path / "grey.png", grey * np.uint16(257)]
    for image, linear in [*((image, LINEAR_OF_128) for image in spellings), (grey / 255, 128 / 255)]:
        material = gb.Material(color=1, roughness=1, color_texture=image, metallic_roughness_texture=image)
        frame = gb.render(scene_of(quad(), material), FRONT, ("albedo", "roughness"))
        assert frame.albedo == pytest.approx(linear, abs=2e-3)
        assert frame.roughness == pytest.approx(128 / 255, abs=2e-3)


def test_vertex_colours_are_srgb_as_bytes_with_linear_alpha():
    assert quad(colors=np.full((4, 4), 128, np.uint8)).colors[0] == pytest.approx([LINEAR_OF_128] * 3 + [128 / 255])


def unaligned(values):
    return np.frombuffer(b"\0" + values.astype(float).tobytes(), float, offset=1).reshape(values.shape)


@pytest.mark.parametrize(
    "spell",
    [
        *(lambda values, dtype=dtype: values.astype(dtype) for dtype in DTYPES),
        np.ndarray.tolist,
        np.asfortranarray,
        lambda values: values.repeat(2, axis=1)[:, ::2],
        lambda values: values[::-1].copy()[::-1],
        unaligned,
    ],
)
def test_arrays_may_have_any_dtype_order_and_stride(spell):
    faces = np.array([(0, 1, 1), (1, 0, 0)])
    mesh = gb.Mesh(spell(VERTICES), spell(faces))
    assert np.array_equal(mesh.vertices, VERTICES) and np.array_equal(mesh.faces, faces)
    assert np.array_equal(gb.Scene().add(None, transform=spell(np.eye(4))).transform, np.eye(4))


def test_inputs_are_copied_and_assignments_count():
    vertices, transform, texels = quad().vertices.copy(), np.eye(4), np.full((2, 2, 4), 255, np.uint8)
    mesh, scene = gb.Mesh(vertices, quad().faces, uvs=quad().uvs), gb.Scene()
    node = scene.add(mesh, gb.Material(color=1, unlit=True, color_texture=texels), transform)
    vertices *= 0.5
    transform[2, 3] = 1
    texels[..., 0] = 0
    frame = gb.render(scene, FRONT)
    assert (frame.color == 255).all() and frame.depth == pytest.approx(5)
    mesh.vertices, node.transform, node.material.color_texture.image = vertices, transform, texels
    frame = gb.render(scene, FRONT)
    assert (frame.depth > 0).sum() == 64 and frame.depth[8, 8] == pytest.approx(4)
    assert frame.color[8, 8].tolist() == [0, 255, 255]


def test_arrays_from_properties_are_read_only_and_outlive_their_owner():
    scene = scene_of(quad(), gb.Material(color_texture=np.ones((1, 1))))
    (node,) = scene.nodes
    arrays = [node.transform, node.world_transform, node.material.color, node.material.color_texture.image]
    arrays += [scene.bounds, scene.background, node.geometry.faces, node.geometry.vertices]
    for array in arrays:
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0
    with pytest.raises(ValueError, match="WRITEABLE"):
        arrays[-1].flags.writeable = True
    node.geometry.vertices = np.zeros((4, 3))
    del scene, node
    assert np.array_equal(arrays[-1], quad().vertices)
