import json
import shutil
from pathlib import Path

import numpy as np
import OpenEXR
import pytest
from PIL import Image

import gbuffer as gb
from gbuffer.storage import array_files

VERSION_1 = Path(__file__).with_name("version_1")
CAMERA = gb.Camera.look_at((1, 2, 3), (0, 0, 0), width=5, height=4)


def awkward_buffers():
    random = np.random.default_rng(0)
    buffers = {}
    for channels in [(), (1,), (2,), (3,), (4,), (5,)]:
        for dtype in ("float32", "int32", "uint8", "float64", "bool"):
            bits = random.integers(0, 2 if dtype == "bool" else 256, (4, 5, *channels, np.dtype(dtype).itemsize))
            buffers[f"{dtype}{channels}"] = bits.astype(np.uint8).view(dtype)[..., 0]
    buffers["float32()"][0] = np.nan, np.inf, -np.inf, -0.0, 1e-45
    return buffers


def small_frame(*names):
    return gb.Frame({name: np.full((4, 5), index, np.float32) for index, name in enumerate(names)}, CAMERA)


def assert_same_bits(frame, buffers):
    assert list(frame) == list(buffers)
    for name, array in buffers.items():
        assert (frame[name].dtype, frame[name].shape, frame[name].tobytes()) == (
            array.dtype,
            array.shape,
            array.tobytes(),
        )
        assert frame[name].flags.writeable and frame[name].flags.c_contiguous


@pytest.mark.parametrize("format", ["npz", "npy", "exr"])
def test_every_bit_comes_back(tmp_path, format):
    buffers = awkward_buffers()
    paths = gb.Frame(buffers, CAMERA, 12.5).save(tmp_path, format=format)
    assert set(paths) == set(tmp_path.iterdir())
    loaded = gb.load_frame(tmp_path)
    assert_same_bits(loaded, buffers)
    assert loaded.depth_scale == 12.5


@pytest.mark.parametrize(
    "camera",
    [
        gb.Camera.look_at((1, 2, 3), (0, 0, 0), width=16, height=12),
        gb.Camera.orthographic((1, 2, 3), (0, 0, 0), view_height=2, width=16, height=12),
        gb.Camera.from_opencv([[20, 1, 7], [0, 22, 5], [0, 0, 1]], np.eye(4), width=16, height=12, near=0.1, far=9),
    ],
)
def test_a_rendered_frame_comes_back_with_its_camera(tmp_path, camera):
    scene = gb.Scene()
    scene.add(gb.shapes.box(), transform=[[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 1], [0, 0, 0, 1]])
    frame = gb.render(scene, camera, outputs="all")
    frame.save(tmp_path)
    loaded = gb.load_frame(tmp_path)
    assert frame.mask.any()
    assert_same_bits(loaded, frame)
    assert np.array_equal(loaded.camera.pose, frame.camera.pose)
    assert np.array_equal(loaded.camera.projection, frame.camera.projection)


def test_other_programs_can_read_the_files(tmp_path):
    rgb = np.arange(60).reshape(4, 5, 3)
    buffers = {"color": rgb.astype(np.uint8), "hdr": rgb.astype(np.float32), "mask": rgb[..., 0] > 20}
    gb.Frame(buffers, CAMERA).save(tmp_path, format="exr")
    assert np.array_equal(Image.open(tmp_path / "color.png"), rgb)
    assert np.array_equal(Image.open(tmp_path / "mask.png"), 255 * buffers["mask"])
    assert np.array_equal(OpenEXR.File(str(tmp_path / "hdr.exr")).channels()["RGB"].pixels, rgb)


def test_version_1_stays_readable():
    frame = gb.load_frame(VERSION_1)
    assert_same_bits(
        frame,
        {
            "color": np.array([[(255, 0, 0), (1, 2, 3)]], np.uint8),
            "mask": np.array([[True, False]]),
            "depth": np.array([[2.5, 0]], np.float32),
            "triangle_id": np.array([[7, -1]], np.int32),
            "my flow": np.array([[(0.5, -1), (3, 4)]], np.float32),
        },
    )
    assert (frame.depth_scale, frame.camera.near, frame.camera.far) == (8, 0.25, np.inf)
    assert np.allclose(frame.camera.project([2, 3, -2]), [0.5 + 10 / 5, -20 / 5, 5])


def test_nothing_is_replaced_unless_told(tmp_path):
    (tmp_path / "b.npz").write_text("mine")
    with pytest.raises(FileExistsError, match=r"b\.npz exists.*overwrite=True"):
        small_frame("a", "b").save(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_overwriting_removes_the_old_frame_and_nothing_else(tmp_path):
    small_frame("a", "b").save(tmp_path)
    (tmp_path / "notes.txt").touch()
    small_frame("c").save(tmp_path, overwrite=True)
    assert {path.name for path in tmp_path.iterdir()} == {"c.npz", "frame.json", "sheet.png", "notes.txt"}


def test_a_failed_save_leaves_no_part_of_a_file(tmp_path, monkeypatch):
    def fill_the_disk(path, array):
        path.write_bytes(b"half")
        raise OSError("no space left")

    monkeypatch.setitem(array_files.CODECS, ".npz", array_files.Codec(fill_the_disk, None))
    with pytest.raises(OSError, match="no space"):
        small_frame("a").save(tmp_path)
    assert not list(tmp_path.iterdir())


def test_any_name_gives_a_file_of_its_own_inside_the_folder(tmp_path):
    names = ["../up", "a/b", "a_b", "A_B", "", "-rf", "sheet", "深度", "x" * 999, "x" * 998, "nul\0"]
    frame = gb.Frame({name: np.full((4, 5), index, np.uint8) for index, name in enumerate(names)}, CAMERA)
    paths = frame.save(tmp_path / "frame")
    assert set(paths) == set(tmp_path.rglob("*.*"))
    assert len({path.name.lower() for path in paths}) == len(names) + 2
    assert_same_bits(gb.load_frame(tmp_path / "frame"), frame)


def test_an_unknown_format_is_refused(tmp_path):
    with pytest.raises(ValueError, match=r"format must be one of.*'jpg'"):
        small_frame("a").save(tmp_path, format="jpg")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2, "buffers": "unknown"}, "version 2.*upgrade"),
        ({"buffers": [{"name": "a", "file": "../depth.npz", "dtype": "float32", "shape": [1, 2]}]}, "file"),
        ({"buffers": [{"name": "a", "file": "depth.npz", "dtype": "float32", "shape": [2, 2]}]}, "saved as"),
        ({"buffers": [{"name": "a", "file": "gone.npz", "dtype": "float32", "shape": [1, 2]}]}, "missing"),
        ({"camera": {"model": "pinhole", "width": 2, "height": 1, "pose": [[1]]}}, "camera"),
    ],
)
def test_a_wrong_manifest_is_named(tmp_path, change, message):
    manifest = shutil.copytree(VERSION_1, tmp_path / "frame") / "frame.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(gb.LoadError, match=message):
        gb.load_frame(manifest.parent)


@pytest.mark.parametrize("name", sorted(path.name for path in VERSION_1.iterdir()))
def test_a_truncated_file_is_named(tmp_path, name):
    path = shutil.copytree(VERSION_1, tmp_path / "frame") / name
    path.write_bytes(path.read_bytes()[:40])
    with pytest.raises(gb.LoadError, match=name):
        gb.load_frame(path.parent)
