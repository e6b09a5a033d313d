"""Large arrays are worked on in pieces, by several threads. No seam may show, and no piece be lost."""

import os

import cv2
import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

import gbuffer as gb
from robustness.support import run_python

WIDTH, HEIGHT = 613, 509
BARREL = (-0.1, 0.02, 0.001, 0.002)


def intrinsics(top=0):
    return np.array([[700, 0, 306], [0, 700, 254 - top], [0, 0, 1.0]])


def camera_below(top, distortion):
    """It sees the rows from `top` down, so its pieces begin elsewhere."""
    return gb.Camera.from_opencv(intrinsics(top), np.eye(4), width=WIDTH, height=HEIGHT - top, distortion=distortion)


@pytest.mark.parametrize("distortion", [None, BARREL])
@pytest.mark.parametrize("function", [gb.normals_from_depth, gb.unproject])
def test_rows_do_not_depend_on_where_pieces_begin(function, distortion):
    depth = np.random.default_rng(0).uniform(2, 2.01, (HEIGHT, WIDTH)).astype(np.float32)
    whole, lower = (function(depth[top:], camera_below(top, distortion)) for top in (0, 7))
    assert np.linalg.norm(whole, axis=-1).min() > 0.99
    np.testing.assert_allclose(lower[2:], whole[9:], atol=1e-5)


def test_every_one_of_many_points_is_projected():
    points = np.random.default_rng(1).uniform((-1, -1, 3), (1, 1, 5), (100_003, 3))
    expected, _ = cv2.projectPoints(points, np.zeros(3), np.zeros(3), intrinsics(), np.array(BARREL))
    np.testing.assert_allclose(camera_below(0, BARREL).project(points)[:, :2], expected[:, 0], atol=1e-9)


def test_a_large_blur_is_right_in_every_row():
    image = np.random.default_rng(2).random((HEIGHT, WIDTH, 3), np.float32)
    np.testing.assert_allclose(gb.blur(image, 1.5), gaussian_filter(image, (1.5, 1.5, 0), mode="nearest"), atol=2e-3)


def test_every_pixel_through_a_lens_is_filled():
    scene = gb.Scene()
    scene.add(gb.shapes.sphere(radius=5, segments=256), id=7)
    camera = gb.Camera.equirectangular((0, 0, 0), width=1024, height=512)
    stale = {"depth": np.zeros((1, 512, 1024), np.float32), "object_id": np.zeros((1, 512, 1024), np.int32)}
    (frame,) = gb.render_batch(scene, [camera], ("depth", "object_id"), out=stale)
    assert (frame.object_id == 7).all() and np.shares_memory(frame.depth, stale["depth"])
    np.testing.assert_allclose(frame.depth, 5, rtol=1e-3)


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two CPUs")
@pytest.mark.parametrize(("limit", "has_helpers"), [("0", False), ("1", False), ("2", True)])
def test_the_limit_on_the_drivers_threads_holds_for_ours(limit, has_helpers):
    printed = run_python(
        """
        import time
        camera, depth = CAMERA.resized(width=2000), np.ones((1333, 2000), np.float32)
        others = time.process_time() - time.thread_time()
        for _ in range(20):
            gb.normals_from_depth(depth, camera)
        print(time.process_time() - time.thread_time() - others > 0.001)
        """,
        LP_NUM_THREADS=limit,
        OPENBLAS_NUM_THREADS="1",
    )
    assert printed == str(has_helpers)
