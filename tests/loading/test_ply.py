"""PLY geometry, in all three encodings."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gbuffer as gb
from loading.model_files import SQUARE, area_vectors, drawn, only, ply_bytes, triangles, write

XYZ = "float x, float y, float z"
INDICES = "list uchar int vertex_indices"
VERTEX = {"vertex": (XYZ, SQUARE.tolist())}
FACE = {"face": (INDICES, [[[0, 1, 2]], [[0, 2, 3]]])}
ASCII = ply_bytes("ascii", VERTEX | FACE)


@pytest.fixture(params=["ascii", "binary_little_endian", "binary_big_endian"])
def encoding(request):
    return request.param


@pytest.fixture
def load(tmp_path, encoding):
    return lambda elements: gb.load(write(tmp_path / "model.ply", ply_bytes(encoding, elements)))


def test_faces_before_vertices_with_mixed_polygons_among_other_properties(load):
    rows = [[7, [3, 2, 1], [], 1.5], [8, [0, 1, 2, 3], [4, 5], 2.5], [9, [1, 2, 0], [6], 3.5]]
    elements = {
        "face": ("short flags, list ushort uint vertex_index, list uchar char extra, double quality", rows),
        "camera": ("float focal", [[35]]),
        "vertex": ("double z, uchar flag, double x, double y", [[z, 1, x, y] for x, y, z in SQUARE.tolist()]),
    }
    mesh = only(load(elements)).geometry
    assert_array_equal(mesh.vertices, SQUARE)
    assert_array_equal(mesh.faces, [[3, 2, 1], [0, 1, 2], [0, 2, 3], [1, 2, 0]])


def test_strips_restart_at_minus_one_and_keep_their_winding(load):
    strips = [[[0, 1, 3, 2, -1, 0, 1, 2]], [[0, 1, 3, 3, 0, 0, 2, 3]]]
    mesh = only(load(VERTEX | {"tristrips": ("list int int vertex_indices", strips)})).geometry
    assert_array_equal(mesh.faces, [[0, 1, 3], [1, 2, 3], [0, 1, 2], [0, 1, 3], [0, 3, 2]])


def test_a_concave_quad_is_cut_along_its_inner_diagonal(load):
    dart = {"vertex": (XYZ, [[0, 0, 0], [2, 1, 0], [4, 0, 0], [2, 3, 0]]), "face": (INDICES, [[[0, 1, 2, 3]]])}
    assert_array_equal(area_vectors(triangles(load(dart))), [[0, 0, 2], [0, 0, 2]])


@pytest.mark.parametrize("faces", [{}, {"face": (INDICES, [])}])
def test_without_faces_it_is_a_point_cloud(load, faces):
    assert_array_equal(only(load(VERTEX | faces)).geometry.positions, SQUARE)


def test_edges_are_lines(load):
    lines = only(load(VERTEX | {"edge": ("int vertex1, int vertex2", [[0, 2], [3, 1]])})).geometry
    assert_array_equal(lines.segments, SQUARE[[[0, 2], [3, 1]]])


def test_an_empty_model_is_an_empty_scene(load):
    assert not drawn(load({"vertex": (XYZ, [])}))


@pytest.mark.parametrize(("normal", "expected"), [([0, 2, 0], [[0, 1, 0]] * 4), ([0, 0, 0], None)])
def test_normals_are_read_unless_all_are_zero(load, normal, expected):
    vertex = (XYZ + ", float nx, float ny, float nz", [p + normal for p in SQUARE.tolist()])
    assert_array_equal(only(load({"vertex": vertex} | FACE)).geometry.normals, expected)


@pytest.mark.parametrize(
    "data",
    [
        ASCII.replace(b"\n", b"\r\n"),
        ASCII.replace(b"\n", b"\r"),
        ASCII.replace(b" ", b"\t"),
        ASCII.replace(b"\n", b" \n\n"),
        ASCII.replace(b"float", b"float32").replace(b"uchar", b"uint8"),
        ASCII.replace(b"element vertex", b"comment caf\xe9 end_header\nobj_info x\nelement vertex"),
        ASCII.strip(),
        b"\xef\xbb\xbf" + ASCII,
        ply_bytes("binary_little_endian", VERTEX | FACE).replace(b"end_header\n", b"end_header\r\n") + b"\n",
    ],
)
def test_spellings_of_one_square(tmp_path, data):
    assert_array_equal(triangles(gb.load(write(tmp_path / "model.ply", data))), SQUARE[[[0, 1, 2], [0, 2, 3]]])


@pytest.mark.parametrize(
    ("elements", "cause"),
    [
        (VERTEX | {"face": (INDICES, [[[0, 1, 4]]])}, "index 4 is out of range: there are 4"),
        (VERTEX | {"face": (INDICES, [[[0, 1, -1]]])}, "index -1 is out of range"),
        (VERTEX | {"face": ("list uchar float vertex_indices", [[[0, 1, 1.5]]])}, "whole number, not 1.5"),
        (VERTEX | {"face": ("int a", [[1]])}, "lack the list property"),
        (VERTEX | {"face": (INDICES + ", list uchar float texcoord", [[[0, 1, 2], [0, 0]]])}, "two numbers for each"),
        ({"vertex": ("float x, float y", [[0, 0]])}, "x, y and z"),
        (FACE, "no `vertex` element"),
    ],
)
def test_inconsistencies_are_named(load, elements, cause):
    with pytest.raises(gb.LoadError, match=rf"model\.ply: .*{cause}"):
        load(elements)


def test_every_truncation_is_noticed(tmp_path, encoding):
    data = ply_bytes(encoding, VERTEX | {"face": (INDICES, [[[0, 1, 2]], [[0, 1, 2, 3]]])})
    for length in range(4, len(data) - 1):
        with pytest.raises(gb.LoadError, match=r"truncated|not a number"):
            gb.load(write(tmp_path / "model.ply", data[:length]))


def test_numbers_beyond_the_declared_rows_are_not_passed_over(tmp_path):
    with pytest.raises(gb.LoadError, match="4 more numbers"):
        gb.load(write(tmp_path / "model.ply", ASCII + b"3 0 1 2\n"))


def test_points_that_saw_nothing_are_left_out(load):
    with pytest.warns(UserWarning, match="1 points whose coordinates are not finite"):
        cloud = only(load({"vertex": (XYZ, [[np.nan] * 3, *SQUARE.tolist()])})).geometry
    assert_array_equal(cloud.positions, SQUARE)


def test_a_vertex_may_be_nan_unless_a_face_uses_it(load):
    vertex = {"vertex": (XYZ, [*SQUARE.tolist(), [np.nan] * 3])}
    assert_array_equal(load(vertex | FACE).bounds, SQUARE[[0, 2]])
    with pytest.raises(gb.LoadError, match=r"corner at \[nan"):
        load(vertex | {"face": (INDICES, [[[0, 1, 4]]])})
