"""Colours, textures and materials of OBJ, PLY, STL and OFF files, as they render."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import gbuffer as gb
from loading.model_files import (
    BLUE,
    GREEN,
    QUADRANTS,
    RED,
    SQUARE,
    SQUARE_FACES,
    drawn,
    front_view,
    image_bytes,
    only,
    ply_bytes,
    quadrant_colors,
    quadrant_image,
    stl_bytes,
    write,
)

XYZ, INDICES, RGB = "float x, float y, float z", "list uchar int vertex_indices", "uchar red, uchar green, uchar blue"
UVS = ((SQUARE[:, :2] + 1) / 2).tolist()
ORANGE = (1, 0.21586, 0)  # sRGB (255, 128, 0)


def obj(color=""):
    vertices = "".join(f"v {x} {y} 0 {color}\nvt {(x + 1) / 2} {(y + 1) / 2}\n" for x, y, _ in SQUARE)
    return vertices + "f 1/1 2/2 3/3 4/4\n"


def ply(declarations, values, faces=None, comments=()):
    vertex = (f"{XYZ}, {declarations}", [[*p, *v] for p, v in zip(SQUARE.tolist(), values, strict=True)])
    return ply_bytes("binary_little_endian", {"vertex": vertex, "face": faces or (INDICES, [[[0, 1, 2, 3]]])}, comments)


@pytest.fixture
def load(tmp_path):
    write(tmp_path / "a b.png", quadrant_image())
    return lambda name, content, **options: gb.load(write(tmp_path / name, content), **options)


@pytest.fixture
def with_mtl(tmp_path, load):
    def load_obj(statements, color=""):
        write(tmp_path / "a.mtl", f"\ufeffnewmtl\tMaterial #25 \r\n{statements}\r\nnewmtl Material #26\nKd 0 0 0")
        return load("a.obj", "mtllib a.mtl\nusemtl Material #25\n" + obj(color))

    return load_obj


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.obj", obj("1 0.501961 0")),
        ("a.obj", obj("255 128 0")),
        ("a.ply", ply(RGB, [[255, 128, 0]] * 4)),
        ("a.ply", ply(RGB + ", uchar alpha", [[255, 128, 0, 0]] * 4)),
        ("a.ply", ply(RGB.replace("uchar ", "uchar diffuse_"), [[255, 128, 0]] * 4)),
        ("a.ply", ply(RGB.replace("uchar", "float"), [[1, 128 / 255, 0]] * 4)),
        ("a.ply", ply(RGB.replace("uchar", "ushort"), [[65535, 128 * 257, 0]] * 4)),
        ("a.ply", ply("float f_dc_0, float f_dc_1, float f_dc_2", [[2, 0.007, -2]] * 4)),
        ("a.stl", stl_bytes(SQUARE[SQUARE_FACES], b"COLOR=\xff\x80\x00\xff", [0x8000] * 2)),
        ("a.off", "COFF 4 1 0\n" + "".join(f"{x} {y} 0 255 128 0 255\n" for x, y, _ in SQUARE) + "4 0 1 2 3"),
    ],
    ids=lambda value: value[:5] if isinstance(value, str) else "",
)
def test_vertex_colours_are_srgb_in_every_format(load, name, content):
    assert_allclose(front_view(load(name, content), ("albedo",)).albedo[9, 9], ORANGE, atol=2e-3)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.ply", ply(RGB, [[192] * 3] * 4, (f"{INDICES}, {RGB}", [[[0, 1, 2], *RED], [[0, 2, 3], *BLUE]]))),
        ("a.stl", stl_bytes(SQUARE[SQUARE_FACES], b"COLOR=\0\0\0\0", [31, 31 << 10])),
        ("a.stl", stl_bytes(SQUARE[SQUARE_FACES], b"VisCAM", [0x8000 | 31 << 10, 0x8000 | 31])),
        ("a.off", "OFF 4 2 0\n" + "".join(f"{x} {y} 0\n" for x, y, _ in SQUARE) + "3 0 1 2 1 0 0\n3 0 2 3 0 0 1.0 1"),
    ],
    ids=["ply", "materialise", "viscam", "off"],
)
def test_face_colours_do_not_bleed(load, name, content):
    frame = front_view(load(name, content), ("albedo", "triangle_id"))
    assert_allclose(frame.albedo, np.divide([RED, BLUE], 255)[frame.triangle_id], atol=2e-3)


def test_vertex_alpha_blends(load):
    scene = load("a.ply", ply(RGB + ", uchar alpha", [[255, 0, 0, 51]] * 4))
    assert_allclose(front_view(scene, ("alpha",)).alpha, 0.2, atol=2e-3)


def test_a_point_cloud_shows_its_colours(load):
    scene = load("a.ply", ply_bytes("ascii", {"vertex": (f"{XYZ}, {RGB}", [[0, 0, 0, 200, 100, 7]])}))
    frame = front_view(scene, ("color", "depth"), size=9)
    assert_array_equal(frame.color[4, 4], [200, 100, 7])
    assert frame.depth[4, 4] == pytest.approx(10)


@pytest.mark.parametrize(
    "content",
    [
        ply("float s, float t", UVS, comments=["TextureFile a b.png"]),
        ply("float texture_u, float texture_v", UVS, comments=["TextureFile   A B.PNG "]),
        ply(
            RGB,
            [[9, 9, 9]] * 4,
            (f"{INDICES}, list uchar float texcoord", [[[0, 1, 2, 3], np.ravel(UVS)]]),
            ["TextureFile a b.png"],
        ),
    ],
    ids=["s t", "texture_u", "texcoord"],
)
def test_textured_ply(load, content):
    assert_array_equal(quadrant_colors(load("a.ply", content)), QUADRANTS)


def test_ply_with_a_texture_for_each_face(tmp_path, load):
    write(tmp_path / "red.png", image_bytes([[RED]]))
    write(tmp_path / "green.png", image_bytes([[GREEN]]))
    faces = (f"{INDICES}, int texnumber", [[[0, 1, 2], 1], [[0, 2, 3], 0]])
    scene = load("a.ply", ply("float s, float t", UVS, faces, ["TextureFile red.png", "TextureFile green.png"]))
    assert_array_equal(quadrant_colors(scene)[[0, 1], [0, 1]], [RED, GREEN])


@pytest.mark.parametrize(
    ("statements", "expected"),
    [
        ("map_Kd a b.png", QUADRANTS),
        ('Kd 0 0 0\nMAP_KD -blendu on -mm 0 1 "a b.png" # Maya\'s', QUADRANTS),
        ("map_Kd -o 0.5 a b.png", QUADRANTS[:, ::-1]),
        ("map_Kd -s 1 0.5 1 a b.png", QUADRANTS[[1, 1]]),
        ("map_Kd -s 1 0.5 -o 0 0.5 0 a b.png", QUADRANTS[[0, 0]]),
        ("map_Kd -clamp on -o 1 -1 a b.png", QUADRANTS[[1, 1]][:, [1, 1]]),
    ],
)
def test_mtl_textures(with_mtl, statements, expected):
    assert_array_equal(quadrant_colors(with_mtl(statements)), expected)


@pytest.mark.parametrize(
    ("statements", "output", "expected"),
    [
        ("Kd 0.1 0.2 0.3", "albedo", (0.1, 0.2, 0.3)),
        ("Kd 0.25 # grey", "albedo", (0.25, 0.25, 0.25)),
        ("Ke 4 2 0", "emission", (4, 2, 0)),
        ("Ks 1 0.25 0", "specular", (0.04, 0.02, 0)),
        ("Ns 30", "roughness", 0.5),
        ("Ns 30\nPr 0.2", "roughness", 0.2),
        ("Kd 0.9 0.5 0.1\nPm 1", "specular", (0.9, 0.5, 0.1)),
        ("map_Pr grey.png\nmap_Pm grey.png", "roughness", 0.4),
        ("Kd 1 1 1\nmap_Pm grey.png", "albedo", (0.6, 0.6, 0.6)),
        ("d 0.25", "alpha", 0.25),
        ("Tr 0.25", "alpha", 0.75),
        ("Tr 1", "alpha", 1),
        ("d 1\nTr 0.5", "alpha", 1),
        ("map_d grey.png", "alpha", 0.4),
        ("norm up.png", "normal", (0, 0.6, 0.8)),
        ("map_Bump -bm 0.5 up.png", "normal", np.array([0, 0.3, 0.8]) / np.hypot(0.3, 0.8)),
        ("bump up.png -bm 0", "normal", (0, 0, 1)),
        ("bump grey.png", "normal", (0, 0, 1)),
    ],
)
def test_mtl_statements(tmp_path, with_mtl, statements, output, expected):
    write(tmp_path / "grey.png", image_bytes([[102]]))
    write(tmp_path / "up.png", image_bytes([[[128, 204, 230]]]))
    assert_allclose(front_view(with_mtl(statements), (output,))[output][9, 9], expected, atol=5e-3)


@pytest.mark.parametrize(
    "statements", ["map_Kd leaf.png", "map_Kd leaf.png\nmap_d leaf.png", "map_Kd a b.png\nmap_d m.png"]
)
def test_cut_outs(tmp_path, with_mtl, statements):
    mask = np.repeat([[0] * 16 + [255] * 16], 32, axis=0)
    write(tmp_path / "m.png", image_bytes(mask))
    write(tmp_path / "leaf.png", image_bytes(np.dstack([np.full((32, 32, 3), 90), mask])))
    assert_array_equal(front_view(with_mtl(statements), ("mask",)).mask, mask > 0)


def test_a_material_wins_over_vertex_colours_that_are_all_alike(with_mtl):
    assert_allclose(front_view(with_mtl("Kd 1 0 0", "0.75 0.75 0.75"), ("albedo",)).albedo[9, 9], (1, 0, 0), atol=2e-3)


@pytest.mark.parametrize(("statement", "expected"), [("Kd 0 0 0", [[BLUE] * 2] * 2), ("map_Kd a b.png", QUADRANTS)])
def test_varied_vertex_colours_win_over_a_plain_material_only(tmp_path, load, statement, expected):
    write(tmp_path / "a.mtl", f"newmtl a\n{statement}")
    scene = load("a.obj", "mtllib a.mtl\nusemtl a\n" + obj("0 0 1") + "v 0 0 0 1 0 0")
    assert_array_equal(quadrant_colors(scene), expected)


def test_an_undefined_material_and_a_bad_number_warn(tmp_path, load):
    write(tmp_path / "a.mtl", "newmtl a\nKd 0,5 0,5 0,5\n")
    with pytest.warns(UserWarning, match=r"line 2: '0,5|'b' is in none") as caught:
        assert len(drawn(load("a.obj", "mtllib a.mtl\nusemtl b\n" + obj()))) == 1
    assert len(caught) == 2


@pytest.mark.parametrize("smooth", [False, True])
@pytest.mark.parametrize("name", ["a.stl", "a.obj"])
def test_smooth_rounds_a_ridge_whose_vertices_are_split(load, name, smooth):
    corners = np.array([[[0, -2, 0], [2, 0, -2], [0, 2, 0]], [[0, -2, 0], [0, 2, 0], [-2, 0, -2]]])
    seamed = "v 0 -2 0\nv 2 0 -2\nv 0 2 0\nv -2 0 -2\nvt 0 0\nvt 1 1\nf 1/1 2/1 3/1\nf 1/2 3/2 4/2"
    scene = load(name, stl_bytes(corners) if name == "a.stl" else seamed, smooth=smooth)
    assert len(only(scene).geometry.faces) == 2
    beside_ridge = front_view(scene, ("normal",)).normal[16, 16]
    assert_allclose(beside_ridge, (0, 0, 1) if smooth else (0.7071, 0, 0.7071), atol=0.02)
