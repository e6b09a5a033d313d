"""`render_batch` and `render_stream`."""

import itertools
import pickle
import signal

import numpy as np
import pytest

import gbuffer as gb
from helpers import place, quad, same_bits


@pytest.fixture
def scene():
    scene = gb.Scene(ambient=(0.1, 0.1, 0.1))
    scene.add(gb.shapes.torus(), name="ring")
    scene.add(quad(3), transform=place((0, -1, 0), (-90, 0, 0)))
    scene.add(gb.DirectionalLight(direction=(-1, -3, -1), shadows=True))
    return scene


def ring(count, width=40, height=30):
    turns = np.linspace(0, 5, count)
    return [gb.Camera.look_at((3 * np.sin(t), 2, 3 * np.cos(t)), (0, 0, 0), width=width, height=height) for t in turns]


def same_frames(a, b):
    return list(a) == list(b) and all(same_bits(a[name], b[name]) for name in a) and a.depth_scale == b.depth_scale


@pytest.mark.parametrize("settings", [{}, {"antialias": 2}])
def test_a_batch_equals_single_renders(scene, settings):
    cameras = [*ring(3), gb.Camera.orthographic((1, 2, 3), (0, 0, 0), view_height=4, width=40, height=30)]
    frames = gb.render_batch(scene, cameras, "all", **settings)
    assert frames.depth.shape == (4, 30, 40)
    assert frames["color"].flags.c_contiguous and frames.color.flags.writeable
    for index in (3, 1, 0, 2):
        single = gb.render(scene, cameras[index], "all", **settings)
        assert same_frames(frames[index], single)
        assert same_bits(frames.normal[index], single.normal)
        assert frames[index].camera.far == single.camera.far


@pytest.mark.parametrize("settings", [{}, {"fast_paths": False}, {"ssr": True, "ssao": True}, {"pipeline": "forward"}])
def test_views_that_are_drawn_together_do_not_mix(scene, settings):
    scene.lights[0].shadow_resolution = 32  # so coarse that each view draws finer cascades of its own
    scene.add(quad(0.5), gb.Material(alpha=0.5), place((0, 1, 0)))
    cameras = ring(45)
    cameras[20] = gb.Camera.from_opencv(*cameras[20].to_opencv(), width=40, height=30, distortion=(0.1, 0, 0, 0))
    singles = [gb.render(scene, camera, "all", **settings) for camera in cameras]
    assert all(map(same_frames, gb.render_batch(scene, cameras, "all", **settings), singles))


def test_each_view_of_a_profiled_batch_has_its_own_passes(scene):
    for frame in gb.render_batch(scene, ring(3), "depth", profile=True):
        assert [step.name for step in frame.passes] == ["gbuffer"]


def test_frames_is_a_sequence(scene):
    frames = gb.render_batch(scene, iter(ring(4)))
    assert len(frames) == len(list(frames)) == 4
    assert same_bits(frames[1:3].depth, frames.depth[1:3]) and frames[1:3][0] is frames[-3]
    copy = pickle.loads(pickle.dumps(frames))
    assert same_frames(copy[2], frames[2]) and np.shares_memory(copy[2].depth, copy.depth)
    with pytest.raises(AttributeError, match="outputs="):
        _ = frames.normal
    with pytest.raises(KeyError, match="outputs="):
        frames["normal"]


def test_out_is_filled_in_place(scene, tmp_path):
    expected = gb.render_batch(scene, ring(3))
    depth = np.lib.format.open_memmap(tmp_path / "depth.npy", "w+", np.float32, (3, 30, 40))
    frames = gb.render_batch(scene, ring(3), out={"depth": depth})
    assert frames.depth is depth
    assert same_bits(np.load(tmp_path / "depth.npy"), expected.depth) and same_bits(frames.color, expected.color)
    again = gb.render_batch(scene, ring(3)[::-1], out=frames)
    assert again.color is frames.color and same_bits(again.color, expected.color[::-1])


DEPTH = np.zeros((2, 30, 40), np.float32)


@pytest.mark.parametrize(
    ("out", "message"),
    [
        ({"depth": DEPTH[:1]}, r"must be \(2, 30, 40\) float32"),
        ({"depth": DEPTH.astype(float)}, "not .* float64"),
        ({"depth": np.asfortranarray(DEPTH)}, "C-contiguous"),
        ({"depth": np.broadcast_to(DEPTH, DEPTH.shape)}, "writable"),
        ({"depth": DEPTH.tolist()}, "NumPy array"),
        ({"color": DEPTH}, "not among the outputs"),
        ({"depth": DEPTH, "distance": DEPTH}, "overlap"),
        (DEPTH, "must map outputs"),
    ],
)
def test_a_bad_out_is_refused(scene, out, message):
    with pytest.raises((TypeError, ValueError), match=message):
        gb.render_batch(scene, ring(2), ("depth", "distance"), out=out)


@pytest.mark.parametrize(
    ("cameras", "message"),
    [
        ([], "empty"),
        (ring(1)[0], "sequence of gb.Camera"),
        ([None], "each of cameras"),
        (ring(1) + ring(1, 8, 8), "render_stream takes mixed sizes"),
        (itertools.repeat(ring(1)[0]), "limit of 100000 views"),
        (ring(1, 4000, 4000) * 100, "limit of 8 GiB"),
    ],
)
def test_bad_cameras_are_refused(scene, cameras, message):
    with pytest.raises((TypeError, ValueError), match=message):
        gb.render_batch(scene, cameras)


def test_ctrl_c_stops_a_batch_between_views(scene):
    depth = np.full((20_000, 8, 8), -1, np.float32)

    def interrupt_once_started(*_):
        if depth[0, 0, 0] != -1:
            signal.setitimer(signal.ITIMER_REAL, 0)
            raise KeyboardInterrupt

    before = signal.signal(signal.SIGALRM, interrupt_once_started)
    signal.setitimer(signal.ITIMER_REAL, 0.02, 0.02)
    try:
        with pytest.raises(KeyboardInterrupt):
            gb.render_batch(scene, ring(1, 8, 8) * len(depth), "depth", out={"depth": depth})
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
    assert (depth[-1] == -1).all()
    assert same_bits(gb.render(scene, ring(1, 8, 8)[0]).depth, depth[0])


def test_a_stream_is_lazy_takes_mixed_sizes_and_keeps_its_snapshot(scene):
    cameras = ring(2) + ring(2, 17, 23)
    expected = [gb.render(scene, camera) for camera in cameras]
    with gb.Renderer() as renderer:
        streams = [source.render_stream(scene, itertools.cycle(cameras)) for source in (gb, renderer)]
        scene.nodes[0].visible = False
        for stream in streams:
            frames = list(itertools.islice(stream, 4))
            assert all(same_frames(*pair) for pair in zip(frames, expected, strict=True))
    with pytest.raises(gb.Error, match="closed"):
        next(streams[1])


def test_a_stream_checks_its_arguments_at_once(scene):
    with pytest.raises(ValueError, match="unknown"):
        gb.render_stream(scene, ring(1), "colour")
