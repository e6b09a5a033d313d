import os
import signal
import subprocess
import sys
import time
from functools import partial

import numpy as np
import pytest
from distributed import LocalCluster
from PIL import Image

import gbuffer as gb
from gbuffer.cli import main
from gbuffer.transforms import read_transforms

SQUARE = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n"


@pytest.fixture(autouse=True)
def beside_a_model(tmp_path, monkeypatch):
    (tmp_path / "square.obj").write_text(SQUARE)
    monkeypatch.chdir(tmp_path)


def render(options=""):
    return main(f"render square.obj --size 32x24 {options}".split())


def test_one_view_with_settings(capsys):
    assert (
        render("--eye 0 0 5 --fov 90 --outputs color,depth mask --format exr --set background=#102030 ssao=false") == 0
    )
    frame = gb.load_frame("renders/00000")
    assert list(frame) == ["color", "depth", "mask"] and os.path.exists("renders/00000/depth.exr")
    assert frame.mask.sum() == 4 * 4 and np.allclose(frame.depth[frame.mask], 5)
    assert frame.color[0, 0].tolist() == [0x10, 0x20, 0x30]
    assert capsys.readouterr() == ("1 view and transforms.json are in renders\n", "")


def test_options_as_people_type_them(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    Image.new("RGB", (32, 24), (1, 2, 3)).save("photo.png")
    options = ["--size", "32 × 24", "--outputs", "color, depth", "--format", "NPY", "--out=~/views", "--up=-y"]
    assert main(["render", "square.obj", *options, "--set", "ssao=off", "background=photo.png"]) == 0
    frame = gb.load_frame("home/views/00000")
    assert list(frame) == ["color", "depth"] and frame.color[0, 0].tolist() == [1, 2, 3]
    assert frame.camera.position[1] < 0 and frame.camera.pose[1, 1] < 0


def test_an_orbit_goes_around_the_up_axis():
    assert render("--views 4 --up z --elevation 45") == 0
    eyes = np.array([camera.position for camera in read_transforms("renders/transforms.json")])
    directions = eyes / np.linalg.norm(eyes, axis=1, keepdims=True)
    assert np.allclose(directions[:, 2], np.sqrt(0.5))
    assert np.allclose(directions[:, :2].sum(axis=0), 0)


def test_cameras_from_a_file_and_several_workers_give_the_same_views():
    assert render("--views 3") == render("--cameras renders/transforms.json --out again --workers 2") == 0
    assert np.allclose(gb.load_frame("again/00002").depth, gb.load_frame("renders/00002").depth)


def test_an_environment_lights_the_model():
    Image.new("RGB", (8, 4), "lime").save("green.png")
    assert render("--eye 0 0 2 --environment green.png") == 0
    red, green, blue = gb.load_frame("renders/00000").color[12, 16]
    assert green > 150 and red == blue == 0


def test_a_second_run_needs_leave(capsys):
    assert [render(), render(), render("--resume"), render("--overwrite --views 2")] == [0, 1, 0, 0]
    assert "--overwrite" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        ("--outputs colour", 1, "colour"),
        ("--set sharpen=1", 1, "sharpen"),
        ("--views 0", 1, "--views"),
        ("--fov 40", 1, "--fov needs --eye"),
        ("--eye 1 2 3 --views 2", 1, "--views does not go with --eye"),
        ("--cameras absent.json", 1, "absent.json"),
        ("--size 0x5", 1, "width"),
        ("--workers 0", 1, "--workers"),
        ("--device cuda:63", 3, "cuda:63"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(capsys, options, status, message):
    assert render(options) == status
    assert message in capsys.readouterr().err
    assert os.listdir() == ["square.obj"]


@pytest.mark.parametrize("options", ["--size big", "--set folder=x", "--resume --overwrite"])
def test_wrong_usage(options):
    with pytest.raises(SystemExit, match="2"):
        render(options)


def test_devices_runs_as_a_module():
    run = subprocess.run([sys.executable, "-m", "gbuffer", "devices"], capture_output=True, text=True, check=True)
    assert gb.devices()[0].name in run.stdout


def test_the_demo_of_a_model_keeps_the_last_runs_files(capsys):
    command = ["demo", "square.obj", "--out", "d", "--size", "64x48"]
    assert main(command) == main(command) == 0
    assert set(os.listdir("d")) == {"square.png", "square-buffers.png", "square-2.png", "square-2-buffers.png"}
    assert "d/square-2-buffers.png" in capsys.readouterr().out


def test_the_built_in_demo_is_a_well_exposed_picture():
    assert main(["demo", "--size", "160x90"]) == 0
    picture = np.array(Image.open("demo-output/showcase.png"))
    assert 50 < picture.mean() < 200 and picture.std() > 30


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)])
def test_stopping_the_command_stops_its_workers(stop, status):
    command = [sys.executable, "-m", "gbuffer", "render", "square.obj", "--views", "2000", "--workers", "2"]
    restore_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job inherits it ignored
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=restore_ctrl_c) as process:
        while process.poll() is None and not os.path.exists("renders/00000/frame.json"):
            time.sleep(0.05)
        process.send_signal(stop)
        _, errors = process.communicate(timeout=120)  # returns once no worker holds the pipe
    assert process.returncode == status
    assert "Traceback" not in errors and not os.path.exists("renders/transforms.json")


def test_a_dask_scheduler_is_reached_by_address():
    with LocalCluster(n_workers=1, processes=True, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        assert render(f"--views 2 --scheduler {cluster.scheduler_address}") == 0
    assert gb.load_frame("renders/00001").depth.any()
