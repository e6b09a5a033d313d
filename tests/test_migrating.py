"""The manual's advice, against pyrender itself and against Unity's published formulas."""

import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import gbuffer as gb

PAGE = (Path(__file__).parents[1] / "docs" / "migrating.md").read_text(encoding="utf-8")


def run(language, folder):
    script = re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)[0]
    save = f"import numpy; numpy.savez('{language}', color=color, depth=depth)"
    subprocess.run([sys.executable, "-c", script + save], cwd=folder, check=True)
    with np.load(folder / f"{language}.npz") as saved:
        return saved["color"].astype(int), saved["depth"]


@pytest.mark.skipif(find_spec("pyrender") is None, reason="pyrender is not installed")
def test_the_port_matches_pyrender(tmp_path):
    (their_color, their_depth), (color, depth) = run("text", tmp_path), run("python", tmp_path)
    both, either = (their_depth > 0) & (depth > 0), (their_depth > 0) | (depth > 0)
    assert both.sum() > 0.99 * either.sum()
    assert np.median(np.abs(their_depth - depth)[both]) < 2e-3
    assert np.abs(their_color - color)[both].mean() < 5


MIRROR = np.diag([1, 1, -1, 1])
NEAR, FAR = 0.3, 1000
UNITY_QUAD = np.array([(-1, -1, 0), (1, -1, 0), (-1, 1, 0), (1, 1, 0)]) / 2  # it faces -Z
UNITY_TRIANGLES = np.array([(0, 3, 1), (3, 0, 2)])  # clockwise from the front


def unity_transform(position, x, y, z):
    matrix = gb.place(position)
    matrix[:3, :3] = Rotation.from_euler("zxy", (z, x, y), degrees=True).as_matrix()
    return matrix


def ported_quad(local_to_world, eye_to_world, material, **scene_options):
    scene = gb.Scene(**scene_options)
    mesh = gb.Mesh(UNITY_QUAD * (1, 1, -1), UNITY_TRIANGLES[:, ::-1], uvs=(UNITY_QUAD[:, :2] * (1, -1)) + 0.5)
    scene.add(mesh, material, MIRROR @ local_to_world @ MIRROR)
    pose = MIRROR @ eye_to_world @ MIRROR
    return scene, gb.Camera.from_pose(pose, fov_y_degrees=60, width=160, height=120, near=NEAR, far=FAR)


def test_a_ported_unity_scene_lands_on_unitys_pixels_with_its_depth():
    quad, eye = unity_transform((0.3, 0.2, 0.1), 20, -25, 40), unity_transform((-0.5, 0.8, -1.5), 15, 20, -10)
    scene, camera = ported_quad(quad, eye, gb.Material(double_sided=False))
    frame = gb.render(scene, camera, ("mask", "uv", "raw_depth", "depth"))
    rows, columns = np.nonzero(frame.mask)
    assert len(rows) > 1000

    u, v = frame.uv[frame.mask].T
    x, y, z, _ = np.linalg.inv(eye) @ quad @ [u - 0.5, (1 - v) - 0.5, 0 * u, 1 + 0 * u]  # Unity looks along +Z
    focal_length = 60 / np.tan(np.radians(30))
    assert np.allclose(80 + focal_length * x / z, columns + 0.5, atol=0.02)
    assert np.allclose(60 + focal_length * y / z, 120 - (rows + 0.5), atol=0.02)  # its screen starts bottom left

    linear_eye_depth = 1 / ((FAR / NEAR - 1) / FAR * frame.raw_depth[frame.mask] + 1 / FAR)
    assert np.allclose(linear_eye_depth, z, rtol=1e-4) and np.allclose(frame.depth[frame.mask], z, rtol=1e-4)


def test_pi_times_unitys_intensity_gives_its_lambert_term():
    matt = gb.Material(color=0.5, specular=0, roughness=1)
    scene, camera = ported_quad(np.eye(4), gb.place((0, 0, -2)), matt, ambient=0)
    scene.add(gb.DirectionalLight(direction=(0.6, 0, -0.8), intensity=np.pi * 1.5))
    assert np.allclose(gb.render(scene, camera, "hdr").hdr[60, 80], 0.5 * 1.5 * 0.8, rtol=1e-3)


def test_rt3_holds_no_ambient_light():
    scene, camera = ported_quad(np.eye(4), gb.place((0, 0, -2)), gb.Material(emission=0.25), ambient=1)
    frame = gb.render(scene, camera, ("rt3", "hdr"), gbuffer_format="unity")
    assert np.allclose(frame.rt3[60, 80, :3], 0.25) and frame.hdr[60, 80, 0] > 1
