"""A damaged file loads or raises LoadError: nothing else, and without a large allocation."""

import contextlib
import copy
import re
import tracemalloc
import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gbuffer as gb
from loading.model_files import (
    SQUARE,
    SQUARE_FACES,
    SQUARE_NORMALS,
    Gltf,
    dielectric,
    ply_bytes,
    stl_bytes,
    stl_text,
    write,
)

mutations = settings(max_examples=120, deadline=None, derandomize=True, database=None)


def rich_gltf():
    gltf = Gltf()
    sparse = {
        "count": 1,
        "indices": {"bufferView": gltf.view(bytes([1])), "componentType": 5121},
        "values": {"bufferView": gltf.view(SQUARE[0].tobytes())},
    }
    target = {"POSITION": gltf.add("accessors", componentType=5126, count=4, type="VEC3", sparse=sparse)}
    attributes = {"NORMAL": SQUARE_NORMALS, "JOINTS_0": np.zeros((4, 4), np.uint8), "WEIGHTS_0": [[1, 0, 0, 0]] * 4}
    texture = gltf.texel(1, 2, 3) | {"extensions": {"KHR_texture_transform": {"rotation": 1, "scale": [2, 2]}}}
    material = dielectric(baseColorTexture=texture, baseColorFactor=[1, 1, 1, 1]) | {"alphaCutoff": 0.5}
    gltf.node(gltf.primitive(attributes, material=material, targets=[target], mode=4), skin=0, weights=[0.5])
    light = {"KHR_lights_punctual": {"light": 0}}
    gltf.add("nodes", children=[0], camera=0, rotation=[0, 0, 0, 1], scale=[1, 1, 1], extensions=light)
    instancing = {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": gltf.accessor([[1, 1, 1]])}}}
    gltf.node(gltf.primitive(mode=2), matrix=np.eye(4).ravel().tolist(), extensions=instancing)
    gltf.add("skins", joints=[1], inverseBindMatrices=gltf.accessor([np.eye(4)]))
    gltf.add("cameras", type="perspective", perspective={"yfov": 1, "znear": 0.1, "aspectRatio": 1})
    gltf.add("scenes", nodes=[1, 2])
    gltf.animate(1, "rotation", [0, 1], [[0, 0, 0, 1], [0, 1, 0, 0]])
    gltf.animate(0, "weights", [0, 1], [0, 1])
    lights = [{"type": "spot", "intensity": 2, "range": 3, "spot": {"outerConeAngle": 1}}]
    gltf.json["extensions"] = {"KHR_lights_punctual": {"lights": lights}}
    return gltf


PLY = {
    "vertex": (
        "float x, float y, float z, uchar red, uchar green, uchar blue",
        [[*p, 1, 2, 3] for p in SQUARE.tolist()],
    ),
    "face": ("list uchar int vertex_indices, list int float texcoord", [[[0, 1, 2], [0] * 6], [[0, 1, 2, 3], [1] * 8]]),
    "tristrips": ("list int int vertex_indices", [[[0, 1, 3, 2, -1]]]),
    "edge": ("int vertex1, int vertex2", [[0, 1]]),
}
OBJ = b"mtllib a.mtl\no a\nv 0 0 0 1 0 0\nv 4 0 0\nv 1 1 0\nv 0 4 0\nvt 0 1\nvn 0 0 1\nusemtl m\ns 1\n"
FILES = {
    "a.glb": rich_gltf().glb(),
    "ascii.ply": ply_bytes("ascii", PLY),
    "binary.ply": ply_bytes("binary_big_endian", PLY),
    "ascii.stl": stl_text(SQUARE[SQUARE_FACES]).encode(),
    "binary.stl": stl_bytes(SQUARE[SQUARE_FACES], b"COLOR=abcd", [1, 2]),
    "a.off": b"COFF\n3 2 0\n0 0 0 1 0 0 1\n1 0 0 0 1 0 1\n0 1 0 0 0 1 1\n3 0 1 2 255 0 0\n3 2 1 0\n",
    "a.obj": OBJ + b"f 1/1/1 2/1/1 3/1/1\no b\nf -1 1 2 3 4\nl 1 2\np 3\n",
    "a.mtl": b"newmtl m\nKd 1 0 0\nKs 1\nKe 0 1 0\nNs 10\nd 0.5\nPm 1\nmap_Kd -s 1 2 -o 0.5 a.ppm\nbump -bm 2 a.ppm\n",
    "a.ppm": b"P6 1 1 255 abc",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("damaged")


@contextlib.contextmanager
def small_allocations():
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < 30 << 20
    finally:
        tracemalloc.stop()


def load_or_refuse(folder, name, data):
    for other in ("a.obj", "a.mtl", "a.ppm"):
        write(folder / other, FILES[other])
    write(folder / name, data)
    path = folder / ("a.obj" if name in ("a.mtl", "a.ppm") else name)
    message = str(path)
    with warnings.catch_warnings(), small_allocations():
        warnings.simplefilter("ignore", UserWarning)
        try:
            gb.load(path)
        except gb.LoadError as error:
            message = str(error)
    assert message.startswith(str(path))


@pytest.mark.parametrize("name", list(FILES)[:-2])
def test_the_files_to_mutate_are_sound(tmp_path, name):
    for each, data in FILES.items():
        write(tmp_path / each, data)
    assert gb.load(tmp_path / name).nodes


@pytest.mark.parametrize("name", FILES)
@mutations
@given(st.data())
def test_changed_bytes(folder, name, data):
    content = FILES[name]
    start = data.draw(st.integers(0, len(content) - 1))
    patch = data.draw(st.binary(max_size=4) | st.sampled_from([b"\xff" * 4, b"\n", b" ", b"/", b"#", b"\\", b"-"]))
    end = start + data.draw(st.sampled_from([len(patch), 0, 7, len(content)]))
    load_or_refuse(folder, name, content[:start] + patch + content[end:])


@pytest.mark.parametrize("name", ["ascii.ply", "ascii.stl", "a.off", "a.obj", "a.mtl"])
@mutations
@given(st.data())
def test_changed_numbers(folder, name, data):
    content = FILES[name]
    start, end = data.draw(st.sampled_from([match.span() for match in re.finditer(rb"-?[\d.]+", content)]))
    number = data.draw(st.sampled_from(["", "0", "-1", "2", "7", "0.5", "nan", "inf", "1e300", 2**31, 2**63, 10**30]))
    load_or_refuse(folder, name, content[:start] + str(number).encode() + content[end:])


def places(value):
    """Every container and key in a JSON document."""
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], (dict, list)):
            yield from places(value[key])


@settings(mutations, max_examples=600)
@given(st.data())
def test_changed_json(folder, data):
    gltf = rich_gltf()
    everywhere = list(places(gltf.json))
    container, key = everywhere[data.draw(st.integers(0, len(everywhere) - 1))]
    values = st.sampled_from(["delete", None, -1, 0.5, 1e308, 2**31, 2**70, "", "VEC2", 5120, [], {}]) | st.integers(
        0, 9
    )
    container[key] = copy.copy(data.draw(values))
    if container[key] == "delete":
        del container[key]
    load_or_refuse(folder, "a.glb", gltf.glb())


@pytest.mark.parametrize(
    ("kind", "index", "change", "cause"),
    [
        ("accessors", 1, {"count": 2**31}, "accessor 1: its 2147483648 elements end at byte"),
        ("accessors", 1, {"byteOffset": 4}, "end at byte 52, but buffer view .* has 48"),
        ("accessors", 1, {"count": 3}, "index 3 is out of range"),
        ("accessors", 1, {"type": "VEC2"}, "VEC2 where VEC3 is needed"),
        ("accessors", 1, {"count": -1}, r"accessors\[1\].count"),
        ("accessors", 0, {"count": 10**8}, "cannot hold"),
        ("accessors", 0, {"count": 1}, "sparse part: .*out of range"),
        ("accessors", 2, {"count": 3}, "TEXCOORD_0 has 3 elements, but POSITION has 4"),
        ("bufferViews", 3, {"byteOffset": 10**6}, "buffer view 3: it ends at byte"),
        ("bufferViews", 3, {"byteStride": 4}, "stride of 4"),
        ("bufferViews", 2, {"byteLength": 45}, "image 0"),
        ("nodes", 0, {"children": [1]}, "cycle"),
        ("nodes", 2, {"children": [2]}, "cycle"),
        ("nodes", 2, {"children": [0]}, "child of both"),
        ("nodes", 2, {"mesh": 9}, "mesh 9 does not exist"),
        ("scenes", 0, {"nodes": [0]}, "also a child"),
        ("skins", 0, {"joints": [1, 2]}, "2 joints, but 1 inverse"),
    ],
)
def test_inconsistent_gltf_is_named(tmp_path, kind, index, change, cause):
    gltf = rich_gltf()
    gltf.load(tmp_path)
    gltf.json[kind][index] |= change
    with small_allocations(), pytest.raises(gb.LoadError, match=rf"model\.glb: .*{cause}"):
        gltf.load(tmp_path)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.glb", FILES["a.glb"][:-1], "truncated"),
        ("a.glb", FILES["a.glb"][:7], "truncated"),
        ("a.glb", FILES["a.glb"][:12] + b"\xff" * 4 + FILES["a.glb"][16:], "past the end"),
        ("a.gltf", rich_gltf().text()[:-9], "truncated"),
        ("a.gltf", b'{"asset": {"version": "1.0"}, "nodes": {}}', "glTF 1.0"),
        ("a.gltf", b'{"extras": ' + b"[" * 100_000, "not valid glTF"),
        ("a.ply", FILES["binary.ply"].replace(b"vertex 4", b"vertex 2000000000"), "too short for the 2000000000 rows"),
        ("a.ply", FILES["ascii.ply"].replace(b"face 2", b"face 2000000000"), "too short for the 2000000000 rows"),
        ("a.stl", FILES["binary.stl"][:80] + b"\xff" * 104, "declares 4294967295 triangles"),
        ("a.off", FILES["a.off"].replace(b"3 2 0", b"3 2000000000 0"), "2000000000 faces"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_counts_that_the_file_cannot_hold(tmp_path, name, data, cause):
    with small_allocations(), pytest.raises(gb.LoadError, match=f"{name}: .*{cause}"):
        gb.load(write(tmp_path / name, data))
