"""Depth, position and normals against the closed-form hit of a ray on a plane, in float64."""

import numpy as np
import pytest

import gbuffer as gb
from helpers import degrees_between, place, quad

WIDTH, HEIGHT = 161, 120
OFF_CENTRE = np.array([[150.0, 0, 70.3], [0, 171.0, 66.9], [0, 0, 1]])
CENTRED = np.array([[60 * 3**0.5, 0, 80], [0, 60 * 3**0.5, 59.5], [0, 0, 1]])  # 60° high
POSE = place((0.3, -0.2, 0.1), (17, 31, -9))
TO_OPENCV = np.diag([1.0, -1, -1, 1])
PIXELS = np.dstack([*np.meshgrid(np.arange(WIDTH), np.arange(HEIGHT)), np.ones((HEIGHT, WIDTH))])


def camera_and_rays(kind, pose, distance, planes):
    """Each pixel's ray is worked out here, from the arguments and not from the camera."""
    size = {"width": WIDTH, "height": HEIGHT, **planes}
    eye, turn = pose[:3, 3], pose[:3, :3]
    if kind == "orthographic":
        camera = gb.Camera.orthographic(eye, eye - turn[:, 2], turn[:, 1], view_height=distance / 2, **size)
        offsets = (PIXELS - (80, 59.5, 1)) * (1, -1, 0) * distance / 2 / HEIGHT
        return camera, eye + offsets @ turn.T, np.broadcast_to(-turn[:, 2], offsets.shape)
    if kind == "opencv":
        camera = gb.Camera.from_opencv(OFF_CENTRE, TO_OPENCV @ np.linalg.inv(pose), **size)
    else:
        camera = gb.Camera.look_at(eye, eye - turn[:, 2], turn[:, 1], **size)
    K = OFF_CENTRE if kind == "opencv" else CENTRED
    return camera, np.broadcast_to(eye, PIXELS.shape), (PIXELS @ np.linalg.inv(K).T * (1, -1, -1)) @ turn.T


def tilted_quad(kind, distance, tilt, half_width, planes=None, pose=POSE):
    """The frame, and the true depth, position, coverage and normal."""
    camera, origins, directions = camera_and_rays(kind, pose, distance, planes or {})
    placement = pose @ place((0, 0, -distance), (0, 0, 25)) @ place(degrees=(tilt, 0, 10))
    scene = gb.Scene()
    scene.add(quad(half_width * distance), transform=placement)
    frame = gb.render(scene, camera, ("depth", "distance", "position", "mask", "normal", "face_normal"))
    normal = placement[:3, 2]
    depth = ((placement[:3, 3] - origins) @ normal) / (directions @ normal)
    position = origins + directions * depth[..., None]
    reach = np.abs((position - placement[:3, 3]) @ placement[:3, :2]).max(axis=-1) / (half_width * distance)
    assert frame.mask[(reach < 0.99) & (depth > 0)].all()
    assert not frame.mask[(reach > 1.01) | (depth < 0)].any()
    assert frame.mask.mean() > 0.05
    return frame, depth, position, np.linalg.norm(position - origins, axis=-1), normal


def tolerance(exact):
    """A GPU interpolates from vertices snapped to 1/256 of a pixel."""
    return exact if gb.devices()[0].is_software else 2e-4


CAMERAS = [
    ("perspective", {}),
    ("perspective", {"near": 0.01, "far": 1000}),
    ("opencv", {}),
    ("opencv", {"near": 0.01, "far": 1000}),
    ("orthographic", {}),
]


@pytest.mark.parametrize(("kind", "planes"), CAMERAS)
def test_tilted_quads(kind, planes):
    depth_limit, position_limit = tolerance(2e-6), tolerance(5e-6)
    for distance in (0.5, 7.0, 500.0):
        for tilt in (0, 35, -60, 60):
            for half_width in (0.3, 1, 3):
                if planes and distance * (1 + half_width) > 1000:
                    half_width = 0.8  # the far plane would cut it
                frame, depth, position, length, normal = tilted_quad(kind, distance, tilt, half_width, planes)
                seen, case = frame.mask, (distance, tilt, half_width)
                assert np.abs(frame.depth / depth - 1)[seen].max() < depth_limit, case
                assert np.abs(frame.distance / length - 1)[seen].max() < position_limit, case
                assert (np.linalg.norm(frame.position - position, axis=-1) / length)[seen].max() < position_limit, case
                assert np.abs(frame.camera.project(frame.position) - PIXELS)[seen][:, :2].max() < 0.01, case
                assert degrees_between(frame.normal[seen], normal).max() < 0.02, case
                assert degrees_between(frame.face_normal[seen], normal).max() < 0.02, case


@pytest.mark.parametrize("kind", ["perspective", "opencv", "orthographic"])
def test_depth_far_from_the_origin(kind):
    pose = place((100_000, -70_000, 30_000)) @ POSE
    frame, depth, *_ = tilted_quad(kind, 2.0, 50, 1, pose=pose)
    assert np.abs(frame.depth / depth - 1)[frame.mask].max() < tolerance(2e-6)


def test_float64_vertices_far_from_the_origin():
    offset = np.array([500_000.123, 4_000_000.456, 100.789])
    scene = gb.Scene()
    scene.add(gb.Mesh(quad().vertices @ place(degrees=(0, 30, 0))[:3, :3].T + offset, quad().faces))
    depth = gb.render(scene, gb.Camera.look_at(offset + np.array([0, 0, 3]), offset, width=65, height=65)).depth
    assert depth[32, 32] == pytest.approx(3, rel=tolerance(2e-6))


@pytest.mark.parametrize("planes", [{}, {"near": 0.01, "far": 1000}])
def test_grazing_floor(planes):
    pose = place((0, 1.5, 0), (-3, 20, 0))
    camera, _, directions = camera_and_rays("perspective", pose, 1, planes)
    scene = gb.Scene()
    scene.add(gb.shapes.plane(600))
    frame = gb.render(scene, camera, ("depth", "mask"))
    assert frame.depth.max() > 100
    assert np.abs(frame.depth / (-1.5 / directions[..., 1]) - 1)[frame.mask].max() < 50 * tolerance(2e-6)


@pytest.mark.parametrize("scale", [1e-6, 1e-3, 1e3, 1e7])
def test_automatic_planes_clip_nothing_at_any_scale(scale):
    scene = gb.Scene()
    scene.add(quad(scale), transform=place((0, 0, -2 * scale)))
    for camera in (
        gb.Camera.look_at((0, 0, 0), (0, 0, -1), width=9, height=9),
        gb.Camera.orthographic((0, 0, 0), (0, 0, -1), view_height=scale, width=9, height=9),
    ):
        assert gb.render(scene, camera, "depth").depth[4, 4] == pytest.approx(2 * scale, rel=2e-6)


def test_given_planes_clip():
    scene = gb.Scene()
    for x, z in ((-2, -1), (0, -3), (2, -9)):
        scene.add(quad(0.5), transform=place((x, 0, z)))
    camera = gb.Camera.orthographic((0, 0, 0), (0, 0, -1), view_height=2, width=30, height=10, near=2, far=5)
    assert gb.render(scene, camera, "depth").depth[5, [5, 15, 25]] == pytest.approx([0, 3, 0], abs=1e-5)
