"""What a training pipeline does: tensors in and out, and scenes in worker processes."""

import functools
import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest

import gbuffer as gb
from helpers import place, same_bits


class DLPackTensor:
    def __init__(self, values):
        self.values = np.array(values)

    def __dlpack__(self, **options):
        return self.values.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.values.__dlpack_device__()


class ArrayTensor:
    def __init__(self, values):
        self.values = np.array(values)

    def __array__(self, dtype=None, copy=None):
        return np.asarray(self.values, dtype)


class TorchLikeTensor(DLPackTensor, ArrayTensor):
    pass


class TrackedTensor(ArrayTensor):
    """As a torch tensor behaves while it records gradients."""

    requires_grad = True

    def __array__(self, dtype=None, copy=None):
        raise RuntimeError("it requires grad")

    def detach(self):
        return ArrayTensor(self.values)


def render_from(wrap):
    box, scene = gb.shapes.box(), gb.Scene()
    texture = np.random.default_rng(0).integers(0, 256, (4, 4, 3), np.uint8)
    mesh = gb.Mesh(wrap(box.vertices), wrap(box.faces), uvs=wrap(box.uvs))
    material = gb.Material(color=wrap([0.9, 0.5, 0.2]), color_texture=wrap(texture))
    scene.add(mesh, material, wrap(place(degrees=(20, 30, 0))))
    K, distortion = wrap([[40.0, 0, 16], [0, 40, 12], [0, 0, 1]]), wrap([0.1, 0, 0, 0])
    camera = gb.Camera.from_opencv(K, wrap(place((0, 0, 3))), width=32, height=24, distortion=distortion)
    frame = gb.render(scene, camera, background=wrap(np.full((24, 32, 3), 90, np.uint8)))
    return frame.color, camera.project(wrap(gb.unproject(wrap(frame.depth), camera)))


@pytest.mark.parametrize("wrap", [DLPackTensor, ArrayTensor, TrackedTensor])
def test_tensors_are_taken_as_arrays(wrap):
    assert all(same_bits(*pair) for pair in zip(render_from(wrap), render_from(np.array), strict=True))


def test_a_tensor_that_cannot_be_read_is_named():
    tensor = TrackedTensor(np.zeros((3, 3)))
    tensor.requires_grad = False
    with pytest.raises(TypeError, match="vertices cannot be read as a NumPy array: it requires grad"):
        gb.Mesh(tensor, [(0, 1, 2)])


@pytest.fixture
def scene():
    scene = gb.Scene()
    scene.add(gb.shapes.torus())
    return scene


def test_outputs_pass_to_and_from_tensors_without_a_copy(scene):
    camera = gb.Camera.framing(scene, width=32, height=24)
    tensor = TorchLikeTensor(np.zeros((1, 24, 32), np.float32))
    frames = gb.render_batch(scene, [camera], "all", out={"depth": tensor})
    assert same_bits(tensor.values[0], gb.render(scene, camera).depth)
    assert all(np.shares_memory(np.from_dlpack(array), array) for array in frames[0].values())


def test_spawned_workers_render_a_pickled_scene(scene):
    cameras = [gb.Camera.framing(scene, azimuth_degrees=40 * i, width=32, height=24) for i in range(4)]
    later = scene.copy()
    later.nodes[0].transform = place((0.1, 0, 0))
    draw = functools.partial(gb.render, scene, outputs=("color", "flow"), flow_to=(later, cameras[0]))
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        frames = list(pool.map(draw, cameras, timeout=120))
    for frame, camera in zip(frames, cameras, strict=True):
        assert all(same_bits(frame[name], array) for name, array in draw(camera).items())
        assert np.isfinite(frame.flow).all() and frame.flow.any()
