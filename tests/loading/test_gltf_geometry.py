"""glTF's containers, accessors, primitives, compression and node tree."""

import DracoPy
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.transform import Rotation

import gbuffer as gb
from loading.model_files import (
    SQUARE,
    SQUARE_FACES,
    SQUARE_NORMALS,
    SQUARE_UVS,
    Gltf,
    data_uri,
    drawn,
    only,
    triangles,
    write,
)

CORNERS = SQUARE[SQUARE_FACES]


def matrix(translation, rotation, scale):
    result = np.eye(4)
    result[:3] = np.column_stack([Rotation.from_quat(rotation).as_matrix() * scale, translation])
    return result


def test_containers(tmp_path):
    gltf = Gltf()
    gltf.node()
    text = gltf.text(data_uri(gltf.binary))
    files = {
        "a.glb": gltf.glb(),
        "misnamed.gltf": gltf.glb(),
        "embedded.gltf": text,
        "marked.gltf": b"\xef\xbb\xbf" + text,
        "unpadded.gltf": text.replace(b"=", b""),
        "decimal.gltf": text.replace(b'"count": 4', b'"count": 4.0').replace(b"5126", b"5126.0"),
    }
    for name, content in files.items():
        assert_array_equal(triangles(gb.load(write(tmp_path / name, content))), CORNERS)


def test_interleaved_attributes_whose_last_row_is_not_padded(tmp_path):
    gltf = Gltf()
    view = gltf.view(np.hstack([SQUARE, SQUARE_UVS, np.zeros((4, 1), np.float32)]).tobytes()[:-4], byteStride=24)
    attributes = {
        "POSITION": gltf.accessor(SQUARE, bufferView=view),
        "TEXCOORD_0": gltf.accessor(SQUARE_UVS, bufferView=view, byteOffset=12),
    }
    gltf.node(gltf.primitive(attributes))
    mesh = only(gltf.load(tmp_path)).geometry
    assert_array_equal(mesh.vertices, SQUARE)
    assert_array_equal(mesh.uvs, SQUARE_UVS)


@pytest.mark.parametrize("normalized", [False, True])
@pytest.mark.parametrize("dtype", [np.int8, np.uint8, np.int16, np.uint16])
def test_quantized_positions(tmp_path, dtype, normalized):
    gltf, low, high = Gltf(), np.iinfo(dtype).min, np.iinfo(dtype).max
    stored = np.array([[low, high, 5]] * 4, dtype)
    gltf.node(gltf.primitive({"POSITION": gltf.accessor(stored, normalized=normalized)}))
    expected = [-1 if low else 0, 1, 5 / high] if normalized else [low, high, 5]
    assert_allclose(only(gltf.load(tmp_path)).geometry.vertices[0], expected, rtol=1e-6)


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.uint32])
def test_index_types(tmp_path, dtype):
    gltf = Gltf()
    gltf.node(gltf.primitive(indices=SQUARE_FACES.astype(dtype)))
    assert_array_equal(only(gltf.load(tmp_path)).geometry.faces, SQUARE_FACES)


@pytest.mark.parametrize("has_view", [True, False])
def test_sparse_accessors(tmp_path, has_view):
    gltf = Gltf()
    sparse = {
        "count": 2,
        "indices": {"bufferView": gltf.view(bytes([9, 1, 3])), "byteOffset": 1, "componentType": 5121},
        "values": {"bufferView": gltf.view(np.float32([[5, 5, 5], [7, 7, 7]]).tobytes())},
    }
    gltf.node(gltf.primitive({"POSITION": gltf.accessor(SQUARE, sparse=sparse)}))
    if not has_view:
        del gltf.json["accessors"][0]["bufferView"]
    expected = [SQUARE[0] * has_view, [5, 5, 5], SQUARE[2] * has_view, [7, 7, 7]]
    assert_array_equal(only(gltf.load(tmp_path)).geometry.vertices, expected)


@pytest.mark.parametrize("indices", [None, np.uint8([3, 1, 0, 2])])
@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        (0, [0, 1, 2, 3]),
        (1, [[0, 1], [2, 3]]),
        (2, [[0, 1], [1, 2], [2, 3], [3, 0]]),
        (3, [[0, 1], [1, 2], [2, 3]]),
        (5, [[0, 1, 2], [1, 3, 2]]),
        (6, [[1, 2, 0], [2, 3, 0]]),
    ],
)
def test_primitive_modes(tmp_path, indices, mode, expected):
    gltf = Gltf()
    gltf.node(gltf.primitive(indices=indices, mode=mode))
    scene = gltf.load(tmp_path)
    found = triangles(scene) if mode > 3 else getattr(only(scene).geometry, "segments" if mode else "positions")
    assert_array_equal(found, (SQUARE if indices is None else SQUARE[indices])[expected])


def test_primitives_of_one_vertex_buffer_keep_only_their_own_vertices(tmp_path):
    gltf = Gltf()
    shared = {"POSITION": gltf.accessor(SQUARE)}
    gltf.node(*(gltf.primitive(shared, indices=face) for face in SQUARE_FACES))
    scene = gltf.load(tmp_path)
    assert_array_equal(triangles(scene), CORNERS)
    assert_array_equal(drawn(scene)[1].geometry.uvs, SQUARE_UVS[[0, 2, 3]])


def test_nested_transforms_and_shared_meshes(tmp_path):
    gltf = Gltf()
    outer = {"translation": [1, 2, 3], "rotation": [0.1, 0.7, -0.1, 0.7], "scale": [2, -1, 3]}
    inner = matrix([4, 0, 1], [0.5, 0.5, 0.5, 0.5], [1, 2, 1])
    gltf.node(name="child", matrix=inner.T.ravel().tolist())
    gltf.add("nodes", name="parent", mesh=0, children=[0], **outer)
    parent, child = drawn(gltf.load(tmp_path))
    assert (parent.name, child.name) == ("parent", "child")
    assert_allclose(child.world_transform, matrix(**outer) @ inner, atol=1e-12)
    assert child.geometry is parent.geometry


@pytest.mark.parametrize(("choice", "name"), [({}, "first"), ({"scene": 1}, "second")])
def test_only_the_default_scene_is_loaded(tmp_path, choice, name):
    gltf = Gltf()
    for each in ("first", "second"):
        gltf.add("scenes", nodes=[gltf.node(name=each)])
    gltf.json |= choice
    assert only(gltf.load(tmp_path)).name == name


def test_nodes_nest_a_thousand_deep(tmp_path):
    gltf = Gltf()
    last = gltf.node()
    for _ in range(999):
        last = gltf.add("nodes", children=[last], translation=[1, 0, 0])
    assert only(gltf.load(tmp_path)).world_transform[0, 3] == 999
    gltf.add("nodes", children=[last])
    with pytest.raises(gb.LoadError, match="nested more than 1000 deep"):
        gltf.load(tmp_path)


def test_instances_lie_inside_their_node(tmp_path):
    gltf = Gltf()
    moves, turns = [[1, 0, 0], [0, 5, 0]], np.int16([[0, 0, 0, 32767], [0, 0, 23170, 23170]])
    attributes = {"TRANSLATION": gltf.accessor(moves), "ROTATION": gltf.accessor(turns, normalized=True)}
    gltf.node(scale=[2, 1, 1], extensions={"EXT_mesh_gpu_instancing": {"attributes": attributes}})
    expected = [np.diag([2, 1, 1, 1]) @ matrix(move, turn, 1) for move, turn in zip(moves, turns, strict=True)]
    assert_allclose([node.world_transform for node in drawn(gltf.load(tmp_path))], expected, atol=1e-6)


def draco_square():
    gltf, colors = Gltf(), np.uint8([[255, 0, 51]] * 4)
    packed = DracoPy.encode(SQUARE, SQUARE_FACES, preserve_order=True, generic_attributes={7: SQUARE_UVS, 9: colors})
    position = DracoPy.decode(packed).get_attribute_by_type(0)["unique_id"]
    draco = {"bufferView": gltf.view(packed), "attributes": {"POSITION": position, "TEXCOORD_0": 7, "COLOR_0": 9}}
    attributes = {"COLOR_0": gltf.accessor(colors, normalized=True)}
    gltf.node(gltf.primitive(attributes, extensions={"KHR_draco_mesh_compression": draco}))
    for accessor in gltf.json["accessors"]:
        del accessor["bufferView"]
    return gltf


def test_draco(tmp_path):
    mesh = only(draco_square().load(tmp_path)).geometry
    assert_allclose(mesh.vertices[mesh.faces], CORNERS, atol=1e-3)
    assert_allclose(mesh.uvs[mesh.faces], SQUARE_UVS[SQUARE_FACES])
    assert_allclose(mesh.colors[0, :3], [1, 0, 0.2], atol=1e-6)


def test_damaged_draco(tmp_path):
    gltf = draco_square()
    gltf.json["bufferViews"][0]["byteLength"] //= 2
    with pytest.raises(gb.LoadError, match="Draco data is damaged"):
        gltf.load(tmp_path)


@pytest.mark.parametrize("extension", ["EXT_meshopt_compression", "KHR_meshopt_compression"])
def test_meshopt_with_filters(tmp_path, extension):
    meshopt, gltf = pytest.importorskip("meshopt"), Gltf()

    def view(rows, mode, filter="NONE"):
        gltf.view(meshopt.encode_gltf_buffer(rows, mode))
        packed = gltf.json["bufferViews"].pop()
        packed |= {"count": len(rows), "byteStride": rows[0].nbytes, "mode": mode, "filter": filter}
        stride = {"byteStride": rows[0].nbytes} if mode == "ATTRIBUTES" else {}
        return gltf.add("bufferViews", buffer=1, byteLength=rows.nbytes, extensions={extension: packed}, **stride)

    positions = view(meshopt.encode_filter_exp(SQUARE, 15), "ATTRIBUTES", "EXPONENTIAL")
    normals = view(
        meshopt.encode_filter_oct(np.pad(SQUARE_NORMALS, ((0, 0), (0, 1))), 4, 8), "ATTRIBUTES", "OCTAHEDRAL"
    )
    attributes = {
        "POSITION": gltf.accessor(SQUARE, bufferView=positions),
        "NORMAL": gltf.accessor(np.zeros((4, 3), np.int8), bufferView=normals, normalized=True),
    }
    indices = gltf.accessor(SQUARE_FACES.ravel(), bufferView=view(SQUARE_FACES.ravel(), "TRIANGLES"))
    gltf.node(gltf.primitive(attributes) | {"indices": indices})
    scene = gltf.load(tmp_path)
    assert_array_equal(triangles(scene), CORNERS)
    assert_allclose(only(scene).geometry.normals, SQUARE_NORMALS, atol=0.01)

    gltf.json["bufferViews"][positions]["extensions"][extension]["byteLength"] -= 4
    with pytest.raises(gb.LoadError, match="meshopt data is damaged"):
        gltf.load(tmp_path)


def test_an_unknown_extension_warns_once_or_fails_by_name(tmp_path):
    gltf = Gltf()
    gltf.node(extensions={"ACME_fur": {}})
    gltf.node(extensions={"ACME_fur": {}})
    gltf.json["extensionsUsed"] = ["ACME_fur", "KHR_materials_unlit"]
    with pytest.warns(UserWarning, match="ACME_fur") as caught:
        assert len(drawn(gltf.load(tmp_path))) == 2
    assert len(caught) == 1
    gltf.json["extensionsRequired"] = ["ACME_fur"]
    with pytest.raises(gb.LoadError, match=r"model\.glb: it requires ACME_fur"):
        gltf.load(tmp_path)
