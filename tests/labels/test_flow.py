"""`flow`, against points that are moved and projected in NumPy."""

import pickle

import numpy as np
import pytest

import gbuffer as gb
from helpers import place, quad, same_bits

HERE = gb.Camera.look_at((0.5, 0.7, 3), (0, 0, 0), width=80, height=60)
THERE = gb.Camera.look_at((0.9, 0.5, 2.6), (0.1, 0, 0), fov_y_degrees=50, width=100, height=50)
OUTPUTS = ("flow", "mask", "depth", "object_id", "local_position")
PIXELS = np.dstack(np.meshgrid(np.arange(80), np.arange(60)))


def moved(matrix, points):
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def assert_flows_to(frame, seen, points, camera=THERE):
    K, world_to_camera = camera.to_opencv()
    image = moved(world_to_camera, points[seen]) @ K.T
    assert seen.sum() > 50
    assert np.abs(PIXELS[seen] + frame.flow[seen] - image[:, :2] / image[:, 2:]).max() < 0.01


@pytest.fixture
def scene():
    scene = gb.Scene()
    scene.add(quad(1.2), transform=place((0, 0, -1)))
    scene.add(gb.shapes.box(0.8), transform=place(degrees=(10, 20, 0)))
    return scene


@pytest.mark.parametrize("pipeline", ["deferred", "forward"])
def test_in_a_still_scene_flow_is_unproject_then_project(scene, pipeline):
    frame = gb.render(scene, HERE, OUTPUTS, flow_to=THERE, pipeline=pipeline)
    assert_flows_to(frame, frame.mask, gb.unproject(frame.depth, HERE))
    assert not frame.flow[~frame.mask].any()
    assert not gb.render(scene, HERE, "flow", flow_to=HERE).flow.any()


@pytest.mark.parametrize("duplicate", [gb.Scene.copy, lambda scene: pickle.loads(pickle.dumps(scene))])
def test_nodes_carry_their_points_along(scene, duplicate):
    later = duplicate(scene)
    later.nodes[1].update(transform=place((0.3, 0.1, 0), (30, 0, 45), 1.2), id=77)
    frame = gb.render(scene, HERE, OUTPUTS, flow_to=(later, THERE))
    for now, then in zip(scene.nodes, later.nodes, strict=True):
        assert_flows_to(frame, frame.object_id == now.id, moved(then.world_transform, frame.local_position))


def test_flow_follows_replaced_vertices(scene):
    later, warp = scene.copy(), place((0.1, 0, 0.2), (0, 25, 0), (1.5, 0.7, 1))
    box = scene.nodes[1].geometry
    later.nodes[1].geometry = gb.Mesh(moved(warp, box.vertices), box.faces)
    frame = gb.render(scene, HERE, OUTPUTS, flow_to=(later, THERE))
    assert_flows_to(frame, frame.object_id == 2, moved(later.nodes[1].transform @ warp, frame.local_position))


def test_flow_follows_spheres_one_by_one():
    centers, shifts = np.array([(-0.6, 0, 0), (0.6, 0, 0)]), np.array([(0.1, 0.2, 0), (-0.3, 0, 0.2)])
    scene = gb.Scene()
    scene.add(gb.Spheres(centers, (0.4, 0.4)))
    later = scene.copy()
    later.nodes[0].geometry = gb.Spheres(centers + shifts, (0.4, 0.4))
    frame = gb.render(scene, HERE, ("flow", "mask", "position", "triangle_id", "barycentric"), flow_to=(later, THERE))
    assert_flows_to(frame, frame.mask, frame.position + shifts[frame.triangle_id])
    assert not frame.barycentric.any()


def test_what_commands_draw_stands_still(scene):
    commands = gb.CommandBuffer("after_gbuffer")
    commands.draw(quad(0.3), gb.Material(), place((0, 0, 1)))
    frame = gb.render(scene, HERE, "all", commands=commands, flow_to=(scene, THERE, 1.0))
    assert frame.position[frame.mask][:, 2].max() == pytest.approx(1, abs=1e-3)
    assert_flows_to(frame, frame.mask, frame.position)


def test_flow_follows_a_skin_through_time():
    scene = gb.Scene()
    root, tip = scene.add(None), scene.add(None)
    tip.tracks = [gb.Track(animation="a", path="translation", times=(0, 1), values=[(0, 0, 0), (0.8, 0, 0.4)])]
    weights = [(1, 0, 0, 0)] * 2 + [(0, 1, 0, 0)] * 2  # the top edge follows `tip`
    scene.add(quad(joints=[(0, 1, 0, 0)] * 4, joint_weights=weights)).skin = gb.Skin([root, tip])
    scene.animation = "a"
    frame = gb.render(scene, HERE, OUTPUTS, time=0.25, flow_to=(scene, THERE, 0.75))
    points = gb.unproject(frame.depth, HERE)
    assert_flows_to(frame, frame.mask, points + (points[..., 1:2] + 1) / 2 * (0.4, 0, 0.2))
    assert not gb.render(scene, HERE, "flow", time=0.25, flow_to=(scene, HERE)).flow.any()


@pytest.mark.parametrize("change", ["removed", "hidden", "remeshed"])
def test_flow_is_nan_where_the_node_is_gone(scene, change):
    later = scene.copy()
    if change == "removed":
        later.remove(later.nodes[1])
        later.add(scene.nodes[1].geometry, id=2)  # the same id and mesh do not make it the same node
    else:
        later.nodes[1].update(**({"visible": False} if change == "hidden" else {"geometry": quad()}))
    frame = gb.render(scene, HERE, OUTPUTS, flow_to=(later, THERE))
    assert frame.object_id.max() == 2 and same_bits(np.isnan(frame.flow).all(-1), frame.object_id == 2)


def test_flow_is_nan_behind_the_other_camera(scene):
    between = gb.Camera.look_at((0, 0, -0.8), (0, 0, -2))
    frame = gb.render(scene, HERE, OUTPUTS, flow_to=between)
    assert same_bits(np.isnan(frame.flow).all(-1), frame.object_id == 2)


def test_a_stereo_pair_has_the_textbook_disparity(scene):
    left, right = HERE.stereo(0.2)
    assert np.allclose((left.position + right.position) / 2, HERE.position)
    frame = gb.render(scene, left, OUTPUTS, flow_to=right)
    disparity = HERE.to_opencv()[0][0, 0] * 0.2 / frame.depth[frame.mask]
    assert np.allclose(frame.flow[frame.mask], np.outer(disparity, (-1, 0)), atol=1e-3)
    with pytest.raises(ValueError, match="baseline"):
        HERE.stereo(0)


def test_flow_needs_flow_to(scene):
    with pytest.raises(ValueError, match="flow_to="):
        gb.render(scene, HERE, "flow")
