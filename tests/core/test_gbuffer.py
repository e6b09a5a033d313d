"""What the G-buffer holds, in each format, and the arrays that a frame returns."""

import pickle

import numpy as np
import pytest

import gbuffer as gb
from helpers import degrees_between, place, quad

CAMERA = gb.Camera.look_at((1, 1, 4), (0, 0, 0), width=48, height=32)
TURN = place(degrees=(-20, 30, 0))


def one_quad(material, transform=TURN):
    scene = gb.Scene(background=(0.1, 0.2, 0.3))
    scene.add(quad(), material, transform, id=7)
    return scene


@pytest.mark.parametrize(("gbuffer_format", "step"), [("precise", 3e-4), ("unity", 5e-3), ("unity_ldr", 5e-3)])
def test_the_four_targets(gbuffer_format, step):
    color, emission = np.array([0.7, 0.3, 0.1]), (0.5, 2.0, 0.0)
    material = gb.Material(color=color, metallic=0.25, roughness=0.37, occlusion=0.6, emission=emission)
    frame = gb.render(one_quad(material), CAMERA, "all", gbuffer_format=gbuffer_format)
    expected = {
        "rt0": (*color * 0.75, 0.6),
        "rt1": (*0.03 + color * 0.25, 0.63),
        "rt2": (*TURN[:3, 2] / 2 + 0.5, 1),
        "rt3": (*emission, 1),
        "albedo": color * 0.75,
        "specular": 0.03 + color * 0.25,
        "emission": emission,
        "roughness": 0.37,
        "occlusion": 0.6,
        "view_normal": CAMERA.view[:3, :3] @ TURN[:3, 2],
        "opencv_normal": CAMERA.to_opencv()[1][:3, :3] @ TURN[:3, 2],
        "stencil": 128,
        "object_id": 7,
        "alpha": 1,
    }
    for name, value in expected.items():
        assert np.abs(frame[name][frame.mask] - np.array(value)).max() < step, name
        assert not frame[name][~frame.mask].any(), name


def test_unitys_formats_really_have_their_few_bits():
    frame = gb.render(one_quad(gb.Material(roughness=0.37, emission=0.3)), CAMERA, "all", gbuffer_format="unity_ldr")
    for value, steps in ((frame.rt1[..., 3], 255), (frame.rt2, 1023), (2 ** -frame.rt3[..., :3], 1023)):
        assert np.abs(value * steps - np.round(value * steps)).max() < 0.01


def test_a_given_specular_is_f0():
    frame = gb.render(one_quad(gb.Material(color=(0.5, 0.4, 0.3), specular=(0.2, 0.1, 0.9))), CAMERA, "all")
    assert frame.albedo[16, 24] == pytest.approx([0.5, 0.4, 0.3], abs=3e-4)
    assert frame.specular[16, 24] == pytest.approx([0.2, 0.1, 0.9], abs=3e-4)


@pytest.mark.parametrize("gbuffer_format", ["precise", "unity"])
def test_an_unlit_surface_lacks_bit_128_and_shows_rt3(gbuffer_format):
    scene = one_quad(gb.Material(color=(0.5, 0.25, 1), unlit=True))
    frame = gb.render(scene, CAMERA, "all", gbuffer_format=gbuffer_format)
    assert not frame.stencil.any()
    assert (frame.hdr[frame.mask] == (0.5, 0.25, 1)).all()
    assert (frame.rt3[frame.mask] == (0.5, 0.25, 1, 1)).all()


def test_data_textures_are_linear():
    material = gb.Material(
        metallic=1,
        roughness=1,
        color=(1, 1, 1),
        metallic_roughness_texture=np.array([[(0, 51, 102)]], np.uint8),
        occlusion_texture=np.array([[153]], np.uint8),
        normal_texture=np.array([[(0.8, 0.5, 0.9)]]),
    )
    frame = gb.render(one_quad(material), CAMERA, "all")
    assert (frame.roughness[16, 24], frame.albedo[16, 24, 0], frame.occlusion[16, 24]) == pytest.approx(
        (0.2, 0.6, 0.6), abs=1e-3
    )
    assert degrees_between(frame.normal[16, 24], TURN[:3, :3] @ (0.6, 0, 0.8)) < 0.05


@pytest.mark.parametrize("scale", [(1, 1, 1), (2, 0.5, 1), (-1, 1, 1), (1, 1, -1), (1, 1, 0)])
def test_normals_and_culling_under_any_scale(scale):
    tilted = gb.Mesh(quad().vertices @ TURN[:3, :3].T, quad().faces, normals="smooth")
    corners = tilted.vertices[:3] * scale
    outward = np.cross(corners[1] - corners[0], corners[2] - corners[0]) * (-1 if np.prod(scale) < 0 else 1)
    scene = gb.Scene()
    scene.add(tilted, gb.Material(double_sided=False), np.diag([*scale, 1.0]))
    front, back = (
        gb.render(scene, gb.Camera.look_at(side * outward, (0, 0, 0), width=9, height=9), ("normal", "mask"))
        for side in (1, -1)
    )
    assert not back.mask.any()
    assert front.mask[4, 4]
    assert degrees_between(front.normal[4, 4], outward) < 0.02


def test_arrays_are_the_callers_own():
    scene = one_quad(gb.Material())
    frame = gb.render(scene, CAMERA, "all")
    before = {name: array.copy() for name, array in frame.items()}
    gb.render(scene, gb.Camera.look_at((0, 0, 2), (0, 0, 0), width=48, height=32), "all")
    for name, array in frame.items():
        assert array.flags.c_contiguous and array.flags.writeable and array.flags.owndata, name
        assert array.shape[:2] == (32, 48), name
        assert np.array_equal(array, before[name], equal_nan=True), name
    dtypes = {"color": "u1", "mask": "?", "object_id": "i4", "stencil": "u1", "depth_normals": "u1", "depth": "f4"}
    assert {name: frame[name].dtype for name in dtypes} == dtypes
    assert np.isnan(frame.position[~frame.mask]).all()
    assert np.array_equal(pickle.loads(pickle.dumps(frame)).color, frame.color)


def test_a_missing_buffer_says_how_to_get_it():
    frame = gb.render(one_quad(None), CAMERA)
    assert list(frame) == ["color", "depth"]
    with pytest.raises(AttributeError, match=r"outputs=\('normal'"):
        _ = frame.normal
    with pytest.raises(KeyError, match="outputs="):
        frame["normal"]
    with pytest.raises(AttributeError, match="read-only"):
        frame.color = None


def test_row_zero_is_on_top():
    scene = gb.Scene()
    scene.add(quad(0.4), transform=place((-0.5, 0.5, 0)))
    mask = gb.render(scene, gb.Camera.orthographic((0, 0, 1), (0, 0, 0), view_height=2, width=2, height=2), "mask").mask
    assert mask.tolist() == [[True, False], [False, False]]
