"""OBJ geometry."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import gbuffer as gb
from loading.model_files import SQUARE, area_vectors, drawn, only, triangles, write

VERTICES = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n"
CLEAN = VERTICES + "f 1 2 3\nf 1 3 4\n"
ROOF = "v 0 0 0\nv 0 1 0\nv 1 0 -1\nv -1 0 -1\n"
SLOPE = np.sqrt(0.5)


@pytest.fixture
def load(tmp_path):
    return lambda text, **options: gb.load(write(tmp_path / "model.obj", text), **options)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(" ", "\t"),
        CLEAN.replace("\n", "  \n\n   "),
        CLEAN.replace("\n", " # f 9 9 9\n"),
        CLEAN.replace(" 1 ", " \\\n1 "),
        CLEAN.replace(" 1 ", " \\ \r\n1 "),
        CLEAN.replace(" 0\n", " 0e+000 1.0\n"),
        CLEAN.upper(),
        CLEAN.strip(),
        CLEAN + "\x1a",
        "\ufeff" + CLEAN,
        "# C:\\models\\\n" + CLEAN,
        "# caf\xe9\n".encode("latin-1") + CLEAN.encode(),
        VERTICES + "f 1 2 3 4",
        VERTICES + "f -4 -3 -2\nf 1 -2 -1",
        VERTICES + "f 1// 2// 3//\nf 1/ 3/ 4/",
        VERTICES + "vp 0.5\nf 1 2 3\nlod 4\nf 1 3 4",
    ],
)
def test_spellings_of_one_square(load, text):
    mesh = only(load(text)).geometry
    assert_array_equal(mesh.vertices, SQUARE)
    assert_array_equal(mesh.faces, [[0, 1, 2], [0, 2, 3]])
    assert mesh.normals is None
    assert mesh.uvs is None


def test_unused_vertices_and_all_orders_are_kept(load):
    mesh = only(load("v 9 9 9\n" + VERTICES + "f 5 3 4\nf 2 3 4 5\nf 4 3 2")).geometry
    assert_array_equal(mesh.vertices, [[9, 9, 9], *SQUARE])
    assert_array_equal(mesh.faces, [[4, 2, 3], [1, 2, 3], [1, 3, 4], [3, 2, 1]])


def test_seam_copies_follow_the_files_vertices_and_v_is_flipped(load):
    mesh = only(load(VERTICES + "vt 0 0\nvt 1 0.25 0\nvt 0.5\nf 1/1 2/2 3/2\nf 1/3 3/2 4/1")).geometry
    assert_array_equal(mesh.vertices, SQUARE[[0, 1, 2, 3, 0]])
    assert_array_equal(mesh.faces, [[0, 1, 2], [4, 2, 3]])
    assert_array_equal(mesh.uvs, [[0, 1], [1, 0.75], [1, 0.75], [0, 1], [0.5, 1]])


def test_negative_indices_count_from_their_own_line_in_a_file_of_many_blocks(load):
    corners = np.random.default_rng(0).integers(-999, 999, (30_000, 3, 3))
    text = "".join("v {} {} {}\nv {} {} \\\n{}\nv {} {} {}\nf -3 -2 -1\n".format(*c.ravel()) for c in corners)
    assert_array_equal(triangles(load(text)), corners)
    with pytest.raises(gb.LoadError, match="line 150001: 'x' is not a number"):
        load(text + "v 1 x 2")


@pytest.mark.parametrize("unknown", ["", "//2", "//3", "//4"])
def test_corners_without_a_usable_normal_are_flat(load, unknown):
    normals = "vn 0 6 8\nvn 0 0 0\nvn nan nan nan\nvn -1.#IND00 1.#QNAN0 -nan(ind)\n"
    mesh = only(load(VERTICES + normals + f"f 1//1 2//1 3//1\nf 1{unknown} 3{unknown} 4{unknown}")).geometry
    assert_allclose(mesh.normals[mesh.faces], [[[0, 0.6, 0.8]] * 3, [[0, 0, 1]] * 3], atol=1e-6)


@pytest.mark.parametrize(
    ("first", "second", "ridge"),
    [("1", "1", (0, 0, 1)), ("1", "2", (SLOPE, 0, SLOPE)), ("off", "1", (SLOPE, 0, SLOPE))],
)
def test_smoothing_groups(load, first, second, ridge):
    mesh = only(load(ROOF + f"s {first}\nf 1 3 2\ns {second}\nf 1 2 4")).geometry
    assert_allclose(mesh.normals[mesh.faces[0]], [ridge, (SLOPE, 0, SLOPE), ridge], atol=1e-6)


@pytest.mark.parametrize(
    ("statements", "names", "counts"),
    [
        (("o a", "o b", "o a"), ["a", "b"], [2, 1]),
        (("g left arm", "g 手", "g left arm"), ["left arm", "手"], [2, 1]),
        (("o a\ng x", "g y", "g z"), ["a"], [3]),
        (("usemtl x", "usemtl y", ""), ["model", "model"], [1, 2]),
    ],
)
def test_one_node_for_each_object_and_material(load, statements, names, counts):
    nodes = drawn(load(VERTICES + "{}\nf 1 2 3\n{}\nf 4 3 2\n{}\nf 1 3 4".format(*statements)))
    assert [node.name for node in nodes] == names
    assert [len(node.geometry.faces) for node in nodes] == counts


def test_a_part_keeps_the_order_of_the_vertices_that_it_uses(load):
    mesh = drawn(load(VERTICES + "o a\nf 1 2 3\no b\nf 4 1 3"))[1].geometry
    assert_array_equal(mesh.vertices, SQUARE[[0, 2, 3]])
    assert_array_equal(mesh.faces, [[2, 0, 1]])


def test_lines_and_points(load):
    lines, points = (node.geometry for node in drawn(load(VERTICES + "l 1 2 3\nl 4 1\np 3 1")))
    assert_array_equal(lines.segments, SQUARE[[[0, 1], [1, 2], [3, 0]]])
    assert_array_equal(points.positions, SQUARE[[2, 0]])


def test_vertices_alone_are_a_point_cloud(load):
    assert_array_equal(only(load(VERTICES)).geometry.positions, SQUARE)


def test_survey_coordinates_keep_their_millimetres(load):
    corners = np.array([[500000.001, 5400000.002, 300], [500003.004, 5400000.005, 300], [500000.007, 5400002.008, 301]])
    scene = load("".join(f"v {x} {y} {z}\n" for x, y, z in corners) + "f 1 2 3")
    assert_allclose(triangles(scene)[0], corners, rtol=0, atol=1e-6)


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(st.lists(st.floats(0.2, 5), min_size=4, max_size=14), st.integers(0, 1000))
def test_concave_polygons_are_covered_exactly_and_keep_their_winding(tmp_path_factory, radii, seed):
    angles = np.linspace(0, 2 * np.pi, len(radii), endpoint=False)
    axes = np.linalg.qr(np.random.default_rng(seed).normal(size=(3, 3)))[0]
    outline = np.outer(radii * np.cos(angles), axes[0]) + np.outer(radii * np.sin(angles), axes[1])
    text = "".join(f"v {x} {y} {z}\n" for x, y, z in outline) + "f " + " ".join(map(str, range(1, len(radii) + 1)))
    areas = area_vectors(triangles(gb.load(write(tmp_path_factory.mktemp("star") / "star.obj", text))))
    signed = areas @ np.cross(axes[0], axes[1])
    assert len(signed) == len(radii) - 2
    assert signed.min() > -1e-5
    assert signed.sum() == pytest.approx(np.dot(radii, np.roll(radii, 1)) * np.sin(angles[1]) / 2, rel=1e-4)


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        (CLEAN + "f 1 2", "fewer than three corners"),
        (CLEAN + "surf 0 1 0 1 1 2 3 4", "free-form"),
        (VERTICES + "f 1/1 2/2 3/3 4/4", "`vt` lines are referred to"),
    ],
)
def test_what_is_left_out_is_said(load, text, warning):
    with pytest.warns(UserWarning, match=warning):
        assert len(triangles(load(text))) == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (VERTICES + "f 1 2 5", "vertex 5 is used, but the file has only 4"),
        (VERTICES + "f 0 1 2", "line 5: there is no vertex 0"),
        (VERTICES + "f 1 2 -5", "line 5: there is no vertex -5"),
        (VERTICES + "f 1 2 4294967297", "line 5: there is no vertex 4294967297"),
        (VERTICES + "f 1 2 " + "9" * 30, "line 5: '9+' is not an index"),
        (VERTICES + "f 1 2 3.5", "line 5: '3.5' is not an index"),
        (VERTICES + "f 1 2 /3", "line 5: '/3' is not an index"),
        (VERTICES + "vn 0 0 1\nf 1//1 2//1 3//2", "normal 2 is used"),
        (VERTICES + "v 1 2", "line 5: 3 numbers are needed, not 2"),
        ("v 1,5 2,5 0\n", "line 1: '1,5' is not a number; write decimals with a point"),
        (CLEAN.encode("utf-16"), "UTF-16; save it as UTF-8"),
        ("<html>Not found</html>", "no vertices"),
    ],
)
def test_damage_is_named(load, text, cause):
    with pytest.raises(gb.LoadError, match=rf"model\.obj: .*{cause}"):
        load(text)
