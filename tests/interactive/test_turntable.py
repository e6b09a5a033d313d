import av
import numpy as np
import pytest
from PIL import Image, ImageSequence

import gbuffer as gb
from gbuffer.turntables import turntable


@pytest.fixture
def scene():
    scene = gb.Scene()
    scene.add(gb.Spheres([(4, 0, 0), (6, 0, 0)], [0.5, 0.5], colors=[(1, 0, 0), (0, 0, 1.0)]), gb.Material(unlit=True))
    return scene


def view(eye, up=(0, 1, 0), width=64):
    return gb.Camera.look_at(eye, (5, 0, 0), up, width=width, height=48)


def read_gif(path):
    with Image.open(path) as film:
        return np.array([image.convert("RGB") for image in ImageSequence.Iterator(film)], int), film.info


@pytest.mark.parametrize(
    ("up", "eyes"),
    [
        ((0, 1, 0), [(5, 1, 4), (9, 1, 0), (5, 1, -4), (1, 1, 0)]),
        ((0, 0, 2), [(5, -4, 1), (9, 0, 1), (5, 4, 1), (1, 0, 1)]),
    ],
)
def test_a_gif_holds_one_counter_clockwise_turn(scene, tmp_path, up, eyes):
    pictures, info = read_gif(turntable(scene, tmp_path / "a.gif", view(eyes[0], up), frames=4, fps=10, up=up))
    assert (info["duration"], info["loop"]) == (100, 0)
    assert np.array_equal(pictures, [gb.render(scene, view(eye, up)).color for eye in eyes])


def test_an_mp4_has_its_rate_colours_and_even_sides(scene, tmp_path):
    camera = view((5, 1, 4), width=63)
    with av.open(turntable(scene, tmp_path / "a.MP4", camera, frames=5, fps=25)) as film:
        assert film.streams.video[0].average_rate == 25
        pictures = np.array([frame.to_ndarray(format="rgb24") for frame in film.decode(video=0)], int)
    assert pictures.shape == (5, 48, 64, 3)
    assert np.abs(pictures[0, :, :63] - gb.render(scene, camera).color).mean() < 4


def test_the_default_camera_cuts_nothing_off(tmp_path):
    scene = gb.Scene()
    scene.add(gb.shapes.box((0.2, 0.2, 5)))
    masks = read_gif(turntable(scene, tmp_path / "a.gif", output="mask", frames=6))[0].any(axis=-1)
    assert masks.any(axis=(1, 2)).all()
    assert not masks[:, [0, -1]].any() and not masks[:, :, [0, -1]].any()


def test_depth_keeps_one_range(scene, tmp_path):
    side, end = read_gif(turntable(scene, tmp_path / "a.gif", view((5, 0, 4)), output="depth", frames=4))[0][:2]
    assert side.sum(axis=-1).max() < end.sum(axis=-1).max() - 100  # nearer is lighter


@pytest.mark.parametrize(
    ("name", "options", "error", "words"),
    [
        ("a.avi", {}, ValueError, ".gif or .mp4"),
        ("a.gif", {"fps": 60}, ValueError, "to 50"),
        ("a.gif", {"frames": 0}, ValueError, "frames"),
        ("a.gif", {"up": (0, 0, 0)}, ValueError, "up"),
        ("a.gif", {"output": "all"}, ValueError, "one buffer"),
        ("a.mp4", {"output": "colour"}, ValueError, "colour"),
        ("missing/a.gif", {}, FileNotFoundError, "no folder"),
    ],
)
def test_mistakes_are_named_and_leave_no_file(scene, tmp_path, name, options, error, words):
    with pytest.raises(error, match=words):
        turntable(scene, tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


def test_a_file_is_replaced_only_on_request(scene, tmp_path):
    path = tmp_path / "a.gif"
    path.write_text("mine")
    with pytest.raises(FileExistsError, match="overwrite=True"):
        turntable(scene, path)
    assert path.read_text() == "mine"
    assert len(read_gif(turntable(scene, path, view((5, 1, 4)), frames=2, overwrite=True))[0]) == 2
