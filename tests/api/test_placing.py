"""Transforms, lights and cameras made from the arguments that users have."""

import cv2
import numpy as np
import pytest

import gbuffer as gb
import helpers

K = np.array([[300, 40, 90], [0, 220, 160], [0, 0, 1]])  # far from centred, square or unskewed
SIZE = {"width": 320, "height": 240}


def test_place_agrees_with_scipy():
    for position, degrees, scale in np.random.default_rng(0).uniform(-400, 400, (20, 3, 3)):
        ours = gb.place(position, rotation_degrees=degrees, scale=scale)
        assert np.allclose(ours, helpers.place(position, degrees, scale), rtol=0, atol=1e-10)
    assert np.array_equal(gb.place(scale=2), np.diag([2, 2, 2, 1]))


@pytest.mark.parametrize("name", ["position", "rotation_degrees", "scale"])
@pytest.mark.parametrize("value", [(1, 2), (0, np.nan, 0), "up", None])
def test_place_names_a_bad_argument(name, value):
    with pytest.raises((TypeError, ValueError), match=name):
        gb.place(**{name: value})


def test_a_position_given_as_a_transform_points_to_place():
    with pytest.raises(ValueError, match=r"gb\.place"):
        gb.Scene().add(gb.shapes.box(), transform=(0, 1, 0))


def test_a_light_made_with_a_transform_and_parent_shines_from_there():
    def lit_by(make_light):
        scene = gb.Scene()
        scene.add(gb.shapes.plane(8))
        scene.add(make_light(scene.add(None, transform=gb.place((1, 0, 0)))))
        return gb.render(scene, gb.Camera.framing(scene, width=64, height=48), "hdr").hdr

    down = gb.place((0, 2, 0), rotation_degrees=(-90, 0, 0))
    moved = lit_by(lambda arm: gb.SpotLight(position=(0, 0, 0), direction=(0, 0, -1), transform=down, parent=arm))
    direct = lit_by(lambda arm: gb.SpotLight(position=(1, 2, 0), direction=(0, -1, 0)))
    assert direct.max() > 0.03 and np.allclose(moved, direct, atol=1e-6)


@pytest.mark.parametrize("azimuth", range(0, 360, 50))
def test_framing_with_intrinsics_just_fits_the_bounds(azimuth):
    scene = gb.Scene()
    box = scene.add(gb.shapes.box((3, 1, 2)), transform=gb.place((5, -2, 1)))
    camera = gb.Camera.framing(scene, K=K, azimuth_degrees=azimuth, **SIZE)
    intrinsics, world_to_camera = camera.to_opencv()
    assert np.array_equal(intrinsics, K)

    seen = (box.geometry.vertices + np.array([5, -2, 1])) @ world_to_camera[:3, :3].T + world_to_camera[:3, 3]
    offsets = (seen / seen[:, 2:] @ K.T - K[:, 2])[:, :2]
    room = np.where(offsets < 0, (90.5, 160.5), (229.5, 79.5))
    assert (np.abs(offsets) / room).max() == pytest.approx(0.9)


def test_framing_refuses_intrinsics_of_another_size():
    with pytest.raises(ValueError, match="width and height that K belongs to"):
        gb.Camera.framing(gb.Scene(), K=[[1400, 0, 960], [0, 1400, 540], [0, 0, 1]])


@pytest.mark.parametrize(
    "camera",
    [
        gb.Camera.from_opencv(K, gb.place((0, 0, 2)), distortion=(-0.1, 0.02, 0, 0), **SIZE),
        gb.Camera.from_opencv(K, gb.place((0, 0, 2)), fisheye=True, **SIZE),
        gb.Camera.orthographic((0, 0, 2), (0, 0, 0), view_height=2, **SIZE),
        gb.Camera.equirectangular((0, 0, 2), **SIZE),
    ],
    ids=lambda camera: camera.model,
)
def test_a_resized_camera_sees_what_resizing_its_picture_shows(camera):
    rows, columns = np.indices((240, 320), np.float32)
    source = cv2.resize(np.dstack([columns, rows]), (100, 90))
    point = (0.3, -0.2, 0.1)
    column, row, _ = camera.resized(width=100, height=90).project(point)
    found = np.interp(column, np.arange(100), source[0, :, 0]), np.interp(row, np.arange(90), source[:, 0, 1])
    assert np.allclose(found, camera.project(point)[:2], atol=1e-3)


def test_one_side_keeps_the_shape_and_bad_sides_are_refused():
    camera = gb.Camera.look_at((0, 0, 2), (0, 0, 0))
    assert (camera.resized(width=160).height, camera.resized(height=960).width) == (120, 1280)
    for sides in {}, {"width": 0}, {"width": 1.5}, {"width": "wide"}, {"width": 10**6}:
        with pytest.raises((TypeError, ValueError), match="width"):
            camera.resized(**sides)
    with pytest.raises(TypeError, match="immutable"):
        camera.update(width=3)
