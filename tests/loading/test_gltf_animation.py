"""glTF's animations, morph targets and skins, against the specification's formulas."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.transform import Rotation

import gbuffer as gb
from loading.model_files import SQUARE, SQUARE_NORMALS, Gltf, dielectric, front_view

BOTH_SIDES = dielectric() | {"doubleSided": True}


@pytest.fixture
def gltf():
    return Gltf()


def turn(degrees, axis="z"):
    return Rotation.from_euler(axis, degrees, degrees=True)


def assert_posed(scene, expected, time=0.0):
    """The square's vertices are at `expected`, in every pixel that shows it."""
    frame = front_view(scene, ("position", "uv", "mask"), size=48, view_height=12, time=time)
    assert frame.mask.sum() > 20
    s, t = frame.uv[frame.mask, 0], 1 - frame.uv[frame.mask, 1]
    weights = np.column_stack([1 - np.maximum(s, t), (s - t).clip(0), np.minimum(s, t), (t - s).clip(0)])
    assert_allclose(frame.position[frame.mask], weights @ expected, atol=5e-3)


@pytest.mark.parametrize(
    ("interpolation", "time", "x"),
    [("LINEAR", -5, 0), ("LINEAR", 1.5, 1), ("LINEAR", 3.5, 3), ("LINEAR", 99, 2), ("STEP", 2.9, 0), ("STEP", 3, 4)],
)
def test_translation(gltf, tmp_path, interpolation, time, x):
    node = gltf.node(rotation=turn(30).as_quat().tolist(), scale=[1, 2, 1], translation=[9, 9, 9])
    gltf.animate(node, "translation", [1, 3, 4], [[0, 0, 0], [4, 0, 0], [2, 0, 0]], interpolation)
    assert_posed(gltf.load(tmp_path), turn(30).apply(SQUARE * (1, 2, 1)) + np.array([x, 0, 0]), time)


def test_cubic_splines_scale_their_tangents_by_the_interval(gltf, tmp_path):
    values = [[9, 9, 9], [0, 0, 0], [1, 3, 0], [-2, 1, 0], [2, 0, 0], [9, 9, 9]]
    gltf.animate(gltf.node(), "translation", [0, 2], values, "CUBICSPLINE")
    t = 0.25
    weights = [0, 2 * t**3 - 3 * t**2 + 1, 2 * (t**3 - 2 * t**2 + t), 2 * (t**3 - t**2), 3 * t**2 - 2 * t**3, 0]
    assert_posed(gltf.load(tmp_path), SQUARE + np.dot(weights, values), time=0.5)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("scale", [(1, 1, 1), (1, -2, 1)])
def test_rotation_is_steady_and_takes_the_short_way(gltf, tmp_path, sign, scale):
    keys = (np.array([[0, 0, 0, 1], sign * turn(160).as_quat()]) * 32767).round().astype(np.int16)
    gltf.animate(gltf.node(scale=scale), "rotation", [0, 1], gltf.accessor(keys, normalized=True))
    assert_posed(gltf.load(tmp_path), turn(40).apply(SQUARE * scale), time=0.25)


def test_a_parent_that_grows_from_nothing_keeps_its_rotation(gltf, tmp_path):
    parent = gltf.add("nodes", children=[gltf.node()], scale=[0, 0, 0], rotation=turn(30).as_quat().tolist())
    gltf.animate(parent, "scale", [0, 1], [[0, 0, 0], [4, 4, 4]])
    assert_posed(gltf.load(tmp_path), turn(30).apply(SQUARE * 2), time=0.5)


def test_choosing_an_animation(gltf, tmp_path):
    node = gltf.node()
    for x, fields in enumerate([{"name": "Walk"}, {"name": "Walk"}, {}], 1):
        gltf.animate(node, "translation", [0, x], [[0, 0, 0], [x, 0, 0]], **fields)
    scene = gltf.load(tmp_path)
    assert scene.animations == {"Walk": 1, "Walk (1)": 2, "animation 2": 3}
    assert_posed(scene, np.add(SQUARE, (1, 0, 0)), time=9)
    for scene.animation, x in (("animation 2", 3), (None, 0)):
        assert_posed(scene, np.add(SQUARE, (x, 0, 0)), time=9)


OFFSETS = np.float32([[[0, 0, 0], [2, 0, 1], [2, 2, 1], [0, 0, 0]], [[0, -2, 0]] * 4])


@pytest.mark.parametrize(
    ("setter", "weights"), [("none", (0, 0)), ("mesh", (0.5, 1)), ("node", (1, -0.5)), ("animation", (0.25, 0.75))]
)
def test_morph_weights(gltf, tmp_path, setter, weights):
    targets = [{"POSITION": gltf.accessor(offsets)} for offsets in OFFSETS]
    node = gltf.node(gltf.primitive(targets=targets), gltf.primitive({"POSITION": SQUARE + 99}, targets=targets))
    if setter != "none":
        gltf.json["meshes"][0]["weights"] = [0.5, 1]
    if setter == "node":
        gltf.json["nodes"][0]["weights"] = weights
    if setter == "animation":
        gltf.animate(node, "weights", [0, 1], [0, 1, 1, 0])
    assert_posed(gltf.load(tmp_path), SQUARE + np.tensordot(weights, OFFSETS, 1), time=0.25)


def test_morphed_normals(gltf, tmp_path):
    targets = [{"NORMAL": gltf.accessor([[1.5, 0, 0]] * 4)}]
    gltf.node(gltf.primitive({"NORMAL": SQUARE_NORMALS}, targets=targets), weights=[0.5])
    assert_allclose(front_view(gltf.load(tmp_path), ("normal",)).normal[9, 9], (0.6, 0, 0.8), atol=2e-3)


def add_arm(gltf, attributes, **primitive):
    """Joint 0 lifts by 1. Joint 1 is its child, bound at x = 1, and turns by 60 degrees about Y in a second."""
    skinned = gltf.node(gltf.primitive(attributes, material=BOTH_SIDES, **primitive), skin=0, translation=[50, 0, 0])
    elbow = gltf.add("nodes", translation=[1, 0, 0])
    shoulder = gltf.add("nodes", translation=[0, 1, 0], children=[elbow])
    unbind = np.eye(4)
    unbind[0, 3] = -1
    gltf.add("skins", joints=[shoulder, elbow], inverseBindMatrices=gltf.accessor([np.eye(4), unbind.T]))
    gltf.animate(elbow, "rotation", [0, 1], [[0, 0, 0, 1], turn(60, "y").as_quat()])
    return skinned


def bent(vertices, elbow_weights, degrees):
    by_elbow = turn(degrees, "y").apply(np.subtract(vertices, (1, 0, 0))) + np.array([1, 1, 0])
    return np.add(vertices, (0, 1, 0)) * (1 - elbow_weights) + by_elbow * elbow_weights


ON_ELBOW = {"JOINTS_0": np.uint8([[1, 0, 0, 0]] * 4), "WEIGHTS_0": [[1, 0, 0, 0]] * 4}


def test_skinning_follows_morphing_and_ignores_the_meshs_own_node(gltf, tmp_path):
    elbow = np.uint8([[0], [255], [153], [51]])
    attributes = {
        "JOINTS_0": np.uint8([[0, 200, 0, 0]] * 4),
        "WEIGHTS_0": gltf.accessor(np.pad(255 - elbow, ((0, 0), (0, 3))), normalized=True),
        "JOINTS_1": np.uint16([[0, 0, 0, 1]] * 4),
        "WEIGHTS_1": np.pad(elbow / np.float32(255), ((0, 0), (3, 0))),
    }
    node = add_arm(gltf, attributes, targets=[{"POSITION": gltf.accessor(OFFSETS[0])}])
    gltf.json["nodes"][node]["weights"] = [1]
    assert_posed(gltf.load(tmp_path), bent(SQUARE + OFFSETS[0], elbow / 255, 30), time=0.5)


@pytest.mark.parametrize("normals", [SQUARE_NORMALS, None])
def test_skinned_normals(gltf, tmp_path, normals):
    add_arm(gltf, ON_ELBOW | {"NORMAL": normals})
    frame = front_view(gltf.load(tmp_path), ("normal", "mask"), view_height=6, time=1)
    assert_allclose(np.median(frame.normal[frame.mask], axis=0), turn(60, "y").apply([0, 0, 1]), atol=2e-3)


def test_a_skinned_model_can_be_placed_in_another_scene(gltf, tmp_path):
    add_arm(gltf, ON_ELBOW)
    scene, move = gb.Scene(), np.eye(4)
    move[:3, 3] = (-2, 1, 0)
    scene.add(gltf.load(tmp_path), transform=move)
    scene.animation = "animation 0"
    assert_posed(scene.copy(), bent(SQUARE, 1, 30) + move[:3, 3], time=0.5)


def test_bounds_cover_the_skinned_mesh(gltf, tmp_path):
    add_arm(gltf, ON_ELBOW)
    assert_allclose(gltf.load(tmp_path).bounds, [[-1, 0, 0], [1, 2, 0]], atol=1e-5)


def test_shadows_follow_the_pose(gltf, tmp_path):
    add_arm(gltf, ON_ELBOW)
    gltf.node(gltf.primitive({"POSITION": SQUARE * 6}, material=dielectric()), translation=[0, 0, -3])
    scene = gltf.load(tmp_path)
    scene.add(gb.DirectionalLight(direction=(0, -1, -1), shadows=True))
    # At rest, the shadow spans x from -1 to 1. Bent, the square's left edge comes to x = 0.
    for time, expected in ((0, [0, 0]), (1, [1, 0])):
        shadow = front_view(scene, ("shadow",), size=48, view_height=12, time=time).shadow
        assert_array_equal(shadow[34, [21, 26]].round(), expected)


def test_keyframes_that_do_not_match_are_refused(gltf, tmp_path):
    gltf.animate(gltf.node(), "scale", [0, 1, 2], [[1, 1, 1]] * 2)
    with pytest.raises(gb.LoadError, match="animation 0: channel 0: its 2 values do not match its 3 times"):
        gltf.load(tmp_path)
