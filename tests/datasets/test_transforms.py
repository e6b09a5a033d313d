import json

import cv2
import numpy as np
import pytest
from PIL import Image

import gbuffer as gb
from gbuffer.transforms import read_transforms, write_transforms

# At (4, 0, 0) in a Z-up world, looking at the origin: right is +Y and up is +Z.
POSE = [[0, 0, 1, 4], [1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0, 1]]
POINT = (0, 1, 0.5)  # a quarter of its depth to the right, and an eighth up
LENS = {"w": 100, "h": 60, "fl_x": 80, "fl_y": 40, "cx": 52, "cy": 27}
K = np.array([[80, 0, 51.5], [0, 40, 26.5], [0, 0, 1]])


@pytest.fixture
def read(tmp_path):
    def read(top, *frames, encoding="utf-8", **size):
        frames = [{"transform_matrix": POSE} | frame for frame in frames or [{}]]
        (tmp_path / "transforms.json").write_text(json.dumps({"frames": frames} | top), encoding=encoding)
        return read_transforms(tmp_path / "transforms.json", **size)

    return read


def test_axes_and_pixel_centres(read):
    (camera,) = read(LENS)
    assert (camera.width, camera.height) == (100, 60)
    assert np.allclose(camera.project(POINT), (52 + 20 - 0.5, 27 - 5 - 0.5, 4))


def test_the_first_nerf_form_takes_its_size_from_the_pictures(read, tmp_path):
    (tmp_path / "train").mkdir()
    Image.new("RGB", (80, 40)).save(tmp_path / "train/r_0.png")
    paths = ({"file_path": path} for path in ("./train/r_0", "train/r_0.png", ".\\train\\r_0"))
    for camera in read({"camera_angle_x": np.pi / 2}, *paths):
        assert np.allclose(camera.project(POINT), (39.5 + 10, 19.5 - 5, 4))


def test_a_frames_own_keys_win(read):
    plain, zoomed = read(LENS, {}, {"fl_x": 160})
    assert np.allclose([plain.project(POINT)[0], zoomed.project(POINT)[0]], [71.5, 91.5])


def test_a_frames_angle_wins_over_a_shared_focal_length_but_its_nulls_do_not(read):
    wide, plain = read(LENS, {"camera_angle_x": np.pi / 2}, {"fl_x": None, "camera_model": None})
    assert np.allclose([wide.project(POINT)[0], plain.project(POINT)[0]], [51.5 + 50 / 4, 71.5])
    assert np.allclose(np.diag(wide.to_opencv()[0])[:2], 50)


def test_another_size_keeps_the_field_of_view(read):
    (camera,) = read(LENS, width=200, height=30)
    assert np.allclose(camera.project(POINT), (2 * 72 - 0.5, 22 / 2 - 0.5, 4))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_other_tools_save_them(read, encoding):
    top = LENS | {"w": 100.0, "h": "60", "aabb_scale": 16, "k1": 0, "camera_model": "pinhole", "sharpness": np.nan}
    (camera,) = read(top, {"transform_matrix": POSE[:3], "file_path": "画像/1.jpg"}, encoding=encoding)
    assert np.allclose(camera.project(POINT), (71.5, 21.5, 4))


@pytest.mark.parametrize(
    ("model", "coefficients", "project"),
    [
        ("OPENCV", {"k1": 0.1, "k2": -0.05, "p1": 0.01, "p2": 0.02, "k3": 0.03}, cv2.projectPoints),
        ("OPENCV_FISHEYE", {"k1": 0.1, "k2": -0.05, "k3": 0.01, "k4": 0.002}, cv2.fisheye.projectPoints),
    ],
)
def test_distortion_is_opencvs_and_survives_writing(read, tmp_path, model, coefficients, project):
    cameras = read(LENS | coefficients | {"camera_model": model})
    write_transforms(tmp_path / "again.json", cameras, ["a.png"])
    pixel, _ = project(np.array([[[1, -0.5, 4]]]), np.zeros(3), np.zeros(3), K, np.array([*coefficients.values()]))
    for camera in cameras + read_transforms(tmp_path / "again.json"):
        assert np.allclose(camera.project(POINT)[:2], pixel.ravel(), atol=1e-3)


def test_what_is_written_has_known_values(tmp_path):
    world_to_camera = [[0, 1, 0, 0], [0, 0, -1, 0], [-1, 0, 0, 4]]
    path, cameras = tmp_path / "transforms.json", [gb.Camera.from_opencv(K, world_to_camera, width=100, height=60)]
    write_transforms(path, cameras, ["a.png"])
    frames = [{"file_path": "a.png", "transform_matrix": POSE}]
    angle = pytest.approx(2 * np.arctan(50 / 80))
    assert json.loads(path.read_text()) == LENS | {"camera_model": "OPENCV", "camera_angle_x": angle, "frames": frames}
    with pytest.raises(FileExistsError):
        write_transforms(path, cameras, ["b.png"])


def test_mixed_cameras_come_back(tmp_path):
    cameras = [
        gb.Camera.look_at((1, 2, 3), (0, 0, 0), width=30, height=20),
        gb.Camera.orthographic((3, 2, 1), (0, 0, 0), view_height=3),
        gb.Camera.from_opencv([[20, 1, 7], [0, 22, 5], [0, 0, 1]], np.eye(4), width=16, height=12),
        gb.Camera.from_opencv(K, np.eye(4), width=100, height=60, distortion=np.arange(1, 9) / 1000),
        gb.Camera.equirectangular((1, 2, 3), width=32, height=16),
    ]
    write_transforms(tmp_path / "transforms.json", cameras, list("abcde"))
    for camera, again in zip(cameras, read_transforms(tmp_path / "transforms.json"), strict=True):
        assert np.allclose(again.project(POINT), camera.project(POINT))


@pytest.mark.parametrize(
    ("top", "frame", "message"),
    [
        ({"frames": []}, {}, 'list of "frames"'),
        ({"w": 8, "h": 8}, {}, "frame 0: it has no focal length"),
        ({"camera_angle_x": 1}, {}, "give width and height"),
        ({"w": 8, "h": 8, "camera_angle_x": 45}, {}, "camera_angle_x"),
        (LENS, {"w": 10.5}, r"\$\.w"),
        (LENS, {"cx": np.nan}, "frame 0.*finite"),
        (LENS, {"fl_x": np.inf}, "frame 0.*finite"),
        ({"camera_angle_x": 1}, {"file_path": "transforms.json"}, "frame 0.*cannot identify image"),
        (LENS, {"k4": 0.1}, "FULL_OPENCV"),
        (LENS, {"camera_model": "FOV"}, "'FOV'"),
        (LENS, {"transform_matrix": np.diag([2, 2, 2, 1]).tolist()}, "frame 0.*rigid"),
    ],
)
def test_what_is_wrong_is_named(read, top, frame, message):
    with pytest.raises(gb.LoadError, match=message):
        read(top, frame)
