"""STL and OFF geometry."""

import pytest
from numpy.testing import assert_array_equal

import gbuffer as gb
from loading.model_files import SQUARE, SQUARE_FACES, drawn, only, stl_bytes, stl_text, triangles, write

CORNERS = SQUARE[SQUARE_FACES]
TEXT, BINARY = stl_text(CORNERS), stl_bytes(CORNERS)
OFF_VERTICES = "-1 -1 0\n1 -1 0\n1 1 0\n-1 1 0\n"
OFF = f"OFF\n4 1 0\n{OFF_VERTICES}4 0 1 2 3\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.stl", BINARY),
        ("a.STL", stl_bytes(CORNERS, b"solid part")),
        ("a.stl", stl_bytes(CORNERS, b"solid part") + b"\r\n"),
        ("a.stl", BINARY[:80] + bytes(4) + BINARY[84:]),
        ("a.stl", TEXT),
        ("a.stl", TEXT.upper()),
        ("a.stl", "\ufeff" + TEXT.replace("\n", "\r\n").replace(" ", "\t")),
        ("a.stl", stl_text(CORNERS, "vertex facet #1").strip()),
        ("a.off", OFF),
        ("a.off", OFF.replace("OFF\n", "OFF")),
        ("a.off", OFF.replace("OFF\n", "")),
        ("a.off", "\ufeff# made by hand\r\n" + OFF.replace("\n", " # note\r\n\r\n")),
        ("a.off", OFF.replace("2 3\n", "2 3 7")),
    ],
)
def test_spellings_of_one_square(tmp_path, name, content):
    assert_array_equal(triangles(gb.load(write(tmp_path / name, content))), CORNERS)


def test_each_solid_is_a_named_node(tmp_path):
    scene = gb.load(write(tmp_path / "a.stl", stl_text(CORNERS[:1], "left side") + stl_text(CORNERS[1:], "right")))
    assert [node.name for node in drawn(scene)] == ["left side", "right"]
    assert_array_equal(triangles(scene), CORNERS)


def test_an_stl_file_may_be_empty(tmp_path):
    assert not drawn(gb.load(write(tmp_path / "a.stl", stl_bytes([]))))


def test_off_with_normals_colours_and_texture_coordinates(tmp_path):
    vertices = OFF_VERTICES.replace("\n", " 0 1 0  255 0 0 255  0.25 1\n")
    mesh = only(gb.load(write(tmp_path / "a.off", f"STCNOFF\n4 1 0\n{vertices}3 0 1 2"))).geometry
    assert_array_equal(mesh.normals, [[0, 1, 0]] * 4)
    assert_array_equal(mesh.uvs, [[0.25, 0]] * 4)
    assert_array_equal(mesh.colors[:, :3] > 0, [[True, False, False]] * 4)


def test_off_without_faces_is_a_point_cloud(tmp_path):
    assert_array_equal(
        only(gb.load(write(tmp_path / "a.off", f"OFF\n4 0 0\n{OFF_VERTICES}"))).geometry.positions, SQUARE
    )


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.stl", BINARY[:-1], "declares 2 triangles, and can hold 1"),
        ("a.stl", stl_bytes(CORNERS, b"solid part")[:-50], "declares 2 triangles, and can hold 1"),
        ("a.stl", BINARY[:40], "too short"),
        ("a.stl", TEXT[: TEXT.index("endsolid")], "truncated"),
        ("a.stl", TEXT.replace("vertex 1.0 -1.0 0.0\n", ""), "2 facets have 5 vertices"),
        ("a.off", OFF.replace("4 1 0", "4 2 0"), "declares 4 vertices and 2 faces"),
        ("a.off", OFF.replace("4 0 1", "5 0 1"), "face 0 declares 5 corners, and lists 4"),
        ("a.off", OFF.replace("2 3", "2 4"), "index 4 is out of range"),
        ("a.off", OFF.replace("1 1 0", "1 1"), "vertex 2 has fewer than 3"),
        ("a.off", "4" + OFF, "three-dimensional"),
        ("a.off", "OFF\n", "truncated"),
    ],
)
def test_damage_is_named(tmp_path, name, content, cause):
    with pytest.raises(gb.LoadError, match=f"{name}: .*{cause}"):
        gb.load(write(tmp_path / name, content))
