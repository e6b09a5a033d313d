"""Each function of lib/sdf.glsl against NumPy, at points that a surface hook reads from a texture."""

import itertools

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import gbuffer as gb
from helpers import quad

P = np.random.default_rng(0).uniform(-1.2, 1.2, (32 * 32, 3)).astype(np.float32).astype(float)
X, Y, Z = P.T
AROUND = np.hypot(X, Z)
CORNERS = np.array([(1, 1, 1), (1, -1, -1), (-1, 1, -1), (-1, -1, 1)])
AXIS = np.array((1, 2, -2)) / 3


def norm(v):
    return np.linalg.norm(v, axis=-1)


def box(p, half_size):
    inside = np.min(half_size - np.abs(p), axis=-1)
    return np.where(inside > 0, -inside, norm(p - np.clip(p, -np.array(half_size), half_size)))


def polyline(p, *corners):
    """The distance to many points along it."""
    samples = np.concatenate([np.linspace(a, b, 2000) for a, b in itertools.pairwise(corners)])
    return norm(p[:, None] - samples).min(axis=1)


def cone():
    inside = (Y > -0.8) & (AROUND / 0.9 + (Y + 0.8) / 1.6 < 1)
    return polyline(np.c_[AROUND, Y], (0, -0.8), (0.9, -0.8), (0, 0.8)) * np.where(inside, -1, 1)


def hex_prism():
    angles = np.radians(np.arange(30, 360, 60))
    planar = np.max(np.c_[X, Z] @ [np.cos(angles), np.sin(angles)], axis=1) - 0.7
    return box(np.c_[planar + 1, Y], (1, 0.4))


def tetrahedron(p, half_size):
    return (np.max(-p @ CORNERS.T, axis=1) - half_size) / np.sqrt(3)


def sierpinski():
    p = P
    for _ in range(3):
        p = 2 * p - CORNERS[norm(p[:, None] - CORNERS).argmin(axis=1)]
    return tetrahedron(p, 1) / 8


def menger():
    result = box(P, (1, 1, 1))
    for cells in 1, 3, 9:
        offsets = np.abs(((P + 1) * cells) % 2 - 1) / cells
        tunnels = [np.maximum(offsets[:, a], offsets[:, b]) - 1 / (3 * cells) for a, b in ((0, 1), (1, 2), (0, 2))]
        result = np.maximum(result, -np.min(tunnels, axis=0))
    return result


def smooth_min(a, b, width):
    share = np.clip(0.5 + 0.5 * (b - a) / width, 0, 1)
    return share * a + (1 - share) * b - width * share * (1 - share)


def turned(axis, angles):
    return Rotation.from_rotvec(np.outer(np.broadcast_to(angles, len(P)), axis)).inv().apply(P)


def nearest_copy(period, each_side):
    offsets = P[..., None] - np.outer(period, np.arange(-each_side, each_side + 1))
    return np.take_along_axis(offsets, np.abs(offsets).argmin(-1)[..., None], -1)[..., 0]


FORMULAS = {
    "sd_sphere(p, 0.7)": lambda: norm(P) - 0.7,
    "sd_box(p, vec3(0.9, 0.5, 0.7))": lambda: box(P, (0.9, 0.5, 0.7)),
    "sd_round_box(p, vec3(0.9, 0.5, 0.7), 0.2)": lambda: box(P, (0.7, 0.3, 0.5)) - 0.2,
    "sd_torus(p, 0.8, 0.3)": lambda: norm(P - 0.8 * P * (1, 0, 1) / AROUND[:, None]) - 0.3,
    "sd_plane(p, vec3(1, 2, -2) / 3.0)": lambda: P @ AXIS,
    "sd_cylinder(p, 0.8, 0.5)": lambda: box(np.c_[AROUND, Y], (0.8, 0.5)),
    "sd_segment(p, vec3(0.5), vec3(0.5))": lambda: norm(P - 0.5),
    "sd_capsule(p, vec3(-0.5, 0, 0.2), vec3(0.5), 0.3)": lambda: polyline(P, (-0.5, 0, 0.2), (0.5, 0.5, 0.5)) - 0.3,
    "sd_cone(p, 0.9, 0.8)": cone,
    "sd_hex_prism(p, 0.7, 0.4)": hex_prism,
    "sd_octahedron(p, 0.9)": lambda: (np.max(P @ np.r_[CORNERS, -CORNERS].T, axis=1) - 0.9) / np.sqrt(3),
    "sd_tetrahedron(p, 0.8)": lambda: tetrahedron(P, 0.8),
    "sd_sierpinski(p, 1.0, 3)": sierpinski,
    "sd_menger(p, 1.0, 3)": menger,
    "op_extrude(abs(p.x) - 0.5, p.y, 0.7)": lambda: box(P[:, :2], (0.5, 0.7)),
    "op_union(p.x, p.y)": lambda: np.minimum(X, Y),
    "op_intersect(p.x, p.y)": lambda: np.maximum(X, Y),
    "op_subtract(p.x, p.y)": lambda: np.maximum(X, -Y),
    "op_morph(p.x, p.y, 0.25)": lambda: 0.75 * X + 0.25 * Y,
    "op_shell(p.x, 0.2)": lambda: np.abs(X) - 0.1,
    "op_smooth_union(p.x, p.y, 0.5)": lambda: smooth_min(X, Y, 0.5),
    "op_smooth_union(p.x, p.y, 0.0)": lambda: np.minimum(X, Y),
    "op_smooth_intersect(p.x, p.y, 0.5)": lambda: -smooth_min(-X, -Y, 0.5),
    "op_smooth_subtract(p.x, p.y, 0.5)": lambda: -smooth_min(-X, Y, 0.5),
    "op_soft_min(p.x, p.y, 200.0)": lambda: -np.logaddexp(-200 * X, -200 * Y) / 200,
    "op_repeat(p, vec3(0.3, 0, 0.7))": lambda: nearest_copy((0.3, 0, 0.7), 9),
    "op_repeat(p, vec3(0.3), vec3(2))": lambda: nearest_copy((0.3, 0.3, 0.3), 2),
    "op_rotate(p, vec3(1, 2, -2), 0.7)": lambda: turned(AXIS, 0.7),
    "op_twist(p, vec3(1, 2, -2), 1.5)": lambda: turned(AXIS, 1.5 * P @ AXIS),
    "op_bend(p, 0.8)": lambda: turned((0, 0, 1), 0.8 * X),
}
RANDOM = "sd_random(ivec3(floor(p * 20.0)))"


@pytest.fixture(scope="module")
def evaluate():
    choices = "".join(f"if (which == {i}) s.emission = vec3({call});\n" for i, call in enumerate([*FORMULAS, RANDOM]))
    hook = f"""#include "lib/sdf.glsl"
    uniform sampler2D points;
    uniform int which;
    void surface(inout Surface s) {{
        vec3 p = texelFetch(points, ivec2(s.screen_uv * 32.0), 0).xyz;
        {choices}
        s.emission += 8.0;
    }}"""
    scene, material = gb.Scene(), gb.Material(surface=hook, uniforms={"points": P.reshape(32, 32, 3)})
    scene.add(quad(9), material)
    camera = gb.Camera.look_at((0, 0, 1), (0, 0, 0), width=32, height=32)

    def run(call):
        material.uniforms["which"] = [*FORMULAS, RANDOM].index(call)
        return gb.render(scene, camera, outputs=("emission",)).emission.reshape(-1, 3) - 8

    return run


@pytest.mark.parametrize("call", FORMULAS)
def test_it_matches_its_formula(evaluate, call):
    expected = np.broadcast_to(FORMULAS[call]().reshape(len(P), -1), P.shape)
    np.testing.assert_allclose(evaluate(call), expected, atol=3e-4 if "cone" in call else 1e-5)


def test_random_numbers_are_even_and_unrelated_to_the_cell(evaluate):
    values = evaluate(RANDOM)[:, 0]
    assert np.abs(np.sort(values) - np.linspace(0, 1, len(values))).max() < 0.06
    assert np.abs(np.corrcoef([values, X, Y, Z])[0, 1:]).max() < 0.1
