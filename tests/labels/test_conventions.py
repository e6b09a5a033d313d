"""Pinhole and orthographic cameras against analytic rays, and the frames that normals are in."""

import numpy as np
import pytest

import gbuffer as gb
from helpers import degrees_between, pinhole_rays, place, quad

K = np.array([[91.0, 0, 30.3], [0, 77.0, 35.8], [0, 0, 1]])
EXTRINSICS = place((0.2, -0.1, 4), (172, 9, 21))
SLANT = place(degrees=(25, -30, 0))


def slanted_plane():
    scene = gb.Scene()
    scene.add(quad(30), transform=SLANT)
    return scene


@pytest.mark.parametrize("skew", [0, 9])
@pytest.mark.parametrize("planes", [{}, {"near": 0.01, "far": 1000}])
def test_off_centre_intrinsics_on_a_slanted_plane(skew, planes):
    intrinsics = K + np.outer((1, 0, 0), (0, skew, 0))
    camera = gb.Camera.from_opencv(intrinsics, EXTRINSICS, width=80, height=56, **planes)
    frame = gb.render(slanted_plane(), camera, ("depth", "distance", "normal", "view_normal", "opencv_normal"))
    rays, normal = pinhole_rays(camera), SLANT[:3, 2]
    depth = -(np.linalg.inv(EXTRINSICS)[:3, 3] @ normal) / (rays @ normal)
    assert np.allclose(camera.to_opencv()[0], intrinsics) and np.allclose(camera.to_opencv()[1], EXTRINSICS)
    assert np.abs(frame.depth / depth - 1).max() < 1e-4  # half a pixel would be 3e-3
    assert np.allclose(frame.distance, depth * np.linalg.norm(rays, axis=-1), rtol=1e-4)
    opencv = EXTRINSICS[:3, :3] @ normal
    for name, expected in [("normal", normal), ("opencv_normal", opencv), ("view_normal", opencv * (1, -1, -1))]:
        assert degrees_between(frame[name], expected).max() < 0.01


@pytest.mark.parametrize("planes", [{}, {"near": 0.01, "far": 100}, {"near": -3, "far": 9}])
def test_orthographic_depth(planes):
    camera = gb.Camera.orthographic((0, 0, 4), (0, 0, 0), view_height=2, width=50, height=40, **planes)
    x, y = np.meshgrid((np.arange(50) - 24.5) / 20, (19.5 - np.arange(40)) / 20)
    a, b, c = SLANT[:3, 2]
    assert np.abs(gb.render(slanted_plane(), camera, "depth").depth - (4 + (a * x + b * y) / c)).max() < 3e-4


@pytest.mark.parametrize("distortion", [None, (-0.3, 0.1, 0.002, 0.001)])
def test_a_marker_is_drawn_where_opencv_projects_it(distortion):
    cv2 = pytest.importorskip("cv2")
    camera = gb.Camera.from_opencv(K, EXTRINSICS, width=80, height=56, distortion=distortion)
    scene, point = gb.Scene(), np.array([1.0, 0.4, 0.1])
    scene.add(gb.shapes.sphere(0.1), transform=place(point))
    alpha = gb.render(scene, camera, "alpha", antialias=16).alpha
    centroid = [(alpha * axis).sum() / alpha.sum() for axis in np.indices(alpha.shape)[::-1]]
    turn = cv2.Rodrigues(EXTRINSICS[:3, :3])[0]
    expected = cv2.projectPoints(point[None], turn, EXTRINSICS[:3, 3].copy(), K, camera.distortion)[0].ravel()
    assert np.abs(centroid - expected).max() < (0.1 if distortion else 0.05)
