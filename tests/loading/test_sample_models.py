"""Public sample models: each loads in full, and each Khronos test model shows what its README asks for."""

import json
import re
import sys
import warnings

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage

import gbuffer as gb
from helpers import DATA, degrees_between
from loading.model_files import area_vectors, drawn, only, triangles

pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="the public models are not beside the checkout")

NAMES_MISSING_FILES = ("quadknot.obj", "issue46.obj")
MESHOPT = ("pirate.glb", "dream-apartment.glb")


def catalogue():
    """Each model's path, and its triangle count where the catalogue gives one."""
    text = (DATA / "SOURCES.md").read_text(encoding="utf-8") if DATA.is_dir() else ""
    rows = re.findall(r"^\| `((?:gltf|meshes)/[^`]+)`(.*)", text, re.MULTILINE)
    return {path: re.search(r"(\d[\d,]*) triangles?\b", rest) for path, rest in rows}


def khronos(name):
    return gb.load(next((DATA / "gltf" / name).glob("*/*.gl*")))


def named(scene, name):
    return next(node for node in drawn(scene) if node.name == name)


class Front:
    """A scene seen down -Z, with its pixels addressed by world x and y."""

    def __init__(self, scene, *outputs, height=400, **settings):
        low, high = scene.bounds
        middle, size = (low + high) / 2, (high - low) * 1.02
        eye, width = np.add(middle, (0, 0, size.max() * 2)), round(height * size[0] / size[1])
        self.camera = gb.Camera.orthographic(eye, middle, view_height=size[1], width=width, height=height)
        self.frame = gb.render(scene, self.camera, outputs=outputs, **settings)

    def at(self, output, x, y):
        column, row, _ = self.camera.project([x, y, 0]).round().astype(int)
        return self.frame[output][row, column]

    def box(self, output, left, bottom, right, top):
        (first_column, first_row, _), (last_column, last_row, _) = (
            self.camera.project([[left, top, 0], [right, bottom, 0]]).round().astype(int)
        )
        return self.frame[output][first_row:last_row, first_column:last_column]


def share(colors, channel):
    """The fraction of the pixels in which one channel is much the strongest."""
    return np.mean(colors[..., channel] > 2 * np.delete(colors, channel, axis=-1).max(axis=-1) + 0.05)


@pytest.mark.parametrize("path", catalogue())
def test_every_model_loads_whole_and_shows(path):
    if path.endswith(MESHOPT) and sys.version_info < (3, 11):
        pytest.skip("meshopt needs Python 3.11")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        scene = gb.load(DATA / path)
    assert bool(caught) == path.endswith(NAMES_MISSING_FILES)
    if count := catalogue()[path]:
        assert sum(len(getattr(node.geometry, "faces", ())) for node in scene.nodes) == int(count[1].replace(",", ""))
    assert gb.render(scene, gb.Camera.framing(scene, width=64, height=64), outputs=("mask",)).mask.any()


@pytest.mark.parametrize(
    "path",
    [
        "meshes/obj/stanford-bunny.obj",
        "meshes/ply/bunny.ply",
        "meshes/ply/cycloidal.ply",
        "meshes/stl/1002_tray_bottom.STL",
        "meshes/stl/angle_block.STL",
        "gltf/BoxInterleaved/glTF-Binary/BoxInterleaved.glb",
    ],
)
def test_triangles_agree_with_trimesh_in_order(path):
    assert_allclose(triangles(gb.load(DATA / path)), trimesh.load_mesh(DATA / path, process=False).triangles, atol=1e-5)


def test_the_byte_orders_of_the_platonic_shelf_agree():
    little, big = (gb.load(DATA / f"meshes/ply/platonic_shelf{end}.ply") for end in ("", "_big_endian"))
    assert len(triangles(little)) == 4 + 12 + 8 + 36 + 20
    assert_array_equal(triangles(little), triangles(big))


def test_the_elephants_strips_are_wound_alike():
    mesh = only(gb.load(DATA / "meshes/ply/elephant.ply")).geometry
    assert len(mesh.faces) > 39_000
    assert trimesh.Trimesh(mesh.vertices, mesh.faces, process=False).is_winding_consistent


def test_the_concave_polygon_does_not_fold():
    assert (
        np.ptp(np.sign(area_vectors(triangles(gb.load(DATA / "meshes/obj/concave_polygon/concave_polygon.obj")))[:, 0]))
        < 2
    )


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("gltf/Duck/glTF-Binary/Duck.glb", "gltf/Duck/glTF-Draco/Duck.gltf"),
        ("gltf/Duck/glTF-Binary/Duck.glb", "gltf/Duck/glTF-Quantized/Duck.gltf"),
        ("meshes/obj/fuze/fuze.obj", "meshes/ply/fuze/fuze.ply"),
    ],
)
def test_encodings_of_one_model_give_one_picture(first, second):
    scenes = [gb.load(DATA / first), gb.load(DATA / second, smooth=True)]
    camera = gb.Camera.framing(scenes[0], width=160, height=120)
    a, b = (gb.render(scene, camera, outputs=("albedo", "mask", "normal")) for scene in scenes)
    assert (a.mask != b.mask).sum() < 0.01 * a.mask.sum()
    assert np.abs(a.albedo - b.albedo)[a.mask].mean() < 0.01
    assert np.abs(a.normal - b.normal)[a.mask].mean() < 0.03
    assert a.albedo[a.mask].std(axis=0).max() > 0.05


def test_alpha_blend_mode():
    scene = khronos("AlphaBlendModeTest")
    view = Front(scene, "alpha", only=[node for node in drawn(scene) if node.name.startswith("Test")])
    opaque, blended, *masked = (view.box("alpha", x - 0.02, 0.15, x + 0.02, 1.9) for x in (-3, -1.5, 0, 1.5, 3))
    assert opaque.min() == 1
    assert len(np.unique(blended)) > 50
    assert all(set(np.unique(column)) == {0, 1} for column in masked)
    for column, cutoff in zip(masked, (0.25, 0.5, 0.75), strict=True):
        assert column.mean() == pytest.approx(np.mean(blended >= cutoff), abs=0.03)


def test_cameras():
    scene = khronos("Cameras")
    perspective, orthographic = (
        gb.render(scene, camera, outputs=("mask",)).mask.sum(axis=1) for camera in scene.cameras
    )
    assert set(orthographic) == {0, 240}
    assert perspective[perspective > 0][0] < 0.85 * perspective.max()


def test_emissive_strength():
    view = Front(khronos("EmissiveStrengthTest"), "emission")
    for x, strength in zip(range(-6, 7, 3), (1, 2, 4, 8, 16), strict=True):
        assert_allclose(view.at("emission", x, 0), np.multiply([0.1, 0.5, 0.9], strength), rtol=2e-3)


def test_mesh_primitive_modes():
    scene = khronos("MeshPrimitiveModes")
    ids = Front(scene, "object_id").frame.object_id
    points, spokes, loop, strip, *hexagons = (ids == node.id for node in drawn(scene))
    assert points.sum() == 7
    assert [(ndimage.binary_fill_holes(lines) & ~lines).sum() > 1000 for lines in (spokes, loop, strip)] == [0, 1, 0]
    assert min(spokes.sum(), strip.sum()) > 200
    assert_allclose([hexagon.sum() for hexagon in hexagons], 1.5 * np.sqrt(3) * (400 / 8.16) ** 2, rtol=0.02)


def test_metal_rough_spheres():
    scene = khronos("MetalRoughSpheresNoTextures")
    frame = Front(scene, "roughness", height=200).frame
    spheres = [node for node in drawn(scene) if re.fullmatch(r"g_m\d+%_r\d+%", node.name)]
    assert len(spheres) == 49
    for node in spheres:
        named_factors = np.array(re.findall(r"\d+", node.name), float) / 100
        assert_allclose([node.material.metallic, node.material.roughness], named_factors, atol=0.01)
    assert_allclose(np.unique(frame.roughness.round(2)), np.arange(7) / 6, atol=0.01)


def test_negative_scale():
    view = Front(khronos("NegativeScaleTest"), "albedo", "normal")
    for bottom in (1.1, 2.25):
        assert share(view.box("albedo", -0.4, bottom, 0.4, bottom + 0.8), 1) > 0.1
        assert share(view.box("albedo", -0.4, bottom, 2.3, bottom + 0.8), 0) == 0
    for x in (1, 3):
        for y in (-1, -2.25, -3.5):
            assert_allclose(view.at("normal", x + 0.2, y + 0.2), (0.4, 0.4, 0.82), atol=0.06)


def test_normal_tangent():
    """Each modelled dome has a normal-mapped one beside it, whose texture is turned differently in each row."""
    frame = Front(khronos("NormalTangentTest"), "normal", "face_normal", "mask", height=700).frame
    domed = frame.mask & (frame.normal[..., 2] < 0.97) & (frame.normal[..., 2] > 0.5)
    labels, _ = ndimage.label(ndimage.binary_opening(ndimage.binary_fill_holes(domed), iterations=12))
    centers = np.array(ndimage.center_of_mass(labels > 0, labels, range(1, labels.max() + 1))).round().astype(int)
    assert len(centers) == 30
    offsets = np.array([[-12, 0], [12, 0], [0, -12], [0, 12]])
    normals = np.array([frame.normal[tuple((center + offsets).T)] for center in centers])
    is_mapped = np.array([frame.face_normal[tuple(center + offsets[0])][2] > 0.999 for center in centers])
    assert is_mapped.sum() == 15
    assert degrees_between(normals[~is_mapped], (0, 0, 1)).min() > 15
    assert degrees_between(normals[is_mapped], normals[~is_mapped].mean(axis=0)).max() < 6


def test_orientation():
    scene = khronos("OrientationTest")
    for name in ("X1", "Y1", "Z1", "X2", "Y2", "Z2"):
        arrow, target = (named(scene, kind + name) for kind in ("Arrow", "Target"))
        outside = np.eye(3)["XYZ".index(name[0])] * (9 if name[1] == "1" else -9)
        camera = gb.Camera.orthographic(outside, (0, 0, 0), np.roll(outside, 1), view_height=10, width=200, height=200)
        ids = gb.render(scene, camera, outputs=("object_id",)).object_id
        assert (ndimage.binary_dilation(ids == arrow.id, iterations=4) & (ids == target.id)).any()


def test_simple_instancing():
    nodes = drawn(khronos("SimpleInstancing"))
    assert len({node.geometry for node in nodes}) == 1
    assert_allclose(nodes[0].world_transform, np.eye(4), atol=1e-6)
    assert_allclose(nodes[-1].world_transform @ (1, 1, 1, 1), (12, 12, 12, 1), atol=1e-4)


def test_simple_sparse_accessor():
    assert_array_equal(only(khronos("SimpleSparseAccessor")).geometry.vertices[7:, 1], [1, 2, 1, 3, 1, 4, 1])


def test_texture_coordinates():
    """The chequered pattern lies in the outer corner of each square."""
    dark = Front(khronos("TextureCoordinateTest"), "albedo").frame.albedo.max(axis=-1) < 0.05
    for turns in range(4):
        square = np.rot90(dark, turns)[10:160, 10:160]
        assert square[:30, :30].mean() > 0.15
        assert not square[-30:, :30].any()
        assert not square[:30, -15:].any()


def test_texture_transform():
    scene = khronos("TextureTransformTest")
    view = Front(scene, "albedo", only=[node for node in drawn(scene) if " - " not in node.name])
    for x, channels in ((-1.45, [0, 1, 0]), (-0.35, [0, 0, 1]), (0.75, [0, 1, 1])):
        assert_array_equal(view.at("albedo", x, 0.9) > 0.2, channels)
    for name, left in (("Rotation", -1.6), ("Scale", -0.5), ("All", 0.6)):
        rows, columns = np.nonzero(view.box("albedo", left + 0.02, -1.03, left + 0.98, -0.07).max(axis=-1) < 0.05)
        marker = named(scene, f"{name} - Correct")
        goal = view.camera.project(marker.world_transform[:3, 3]) - view.camera.project([left + 0.02, -0.07, 0])
        tip = np.argmax(rows + columns)
        assert np.hypot(columns[tip] - goal[0], rows[tip] - goal[1]) < 30  # the other markers are 70 pixels away


def test_texture_settings():
    view = Front(khronos("TextureSettingsTest"), "albedo", height=600)
    for bottom in (2.09, 1.07, 0.02, -1.02, -2.05, -3.09, -4.13, -5.16):
        tested, sample = (
            view.box("albedo", left + 0.05, bottom + 0.05, left + 0.85, bottom + 0.85) for left in (0, 2.15)
        )
        assert share(tested, 0) == 0
        assert share(sample, 1) > 0.1
        assert share(tested, 1) == pytest.approx(share(sample, 1), abs=0.05)


def test_unicode():
    view = Front(khronos("Unicode❤♻Test"), "albedo", height=100)
    assert min(share(view.frame.albedo, channel) for channel in (0, 1)) > 0.02


def test_unlit():
    frame = Front(khronos("UnlitTest"), "color", "mask", height=60).frame
    assert_allclose(np.unique(frame.color[frame.mask], axis=0), [[0, 127, 255], [255, 127, 0]], atol=1)


def test_vertex_color():
    scene = khronos("VertexColorTest")
    view = Front(scene, "albedo", only=[named(scene, "VertexColorTest")])
    tested = view.box("albedo", -1, 0, 1, 1)
    assert min(share(tested, channel) for channel in range(3)) > 0.005
    assert np.sort(tested, axis=-1)[..., 1].max() < 0.01  # no cyan, magenta or yellow crosses


def test_the_lamps_lights_are_those_of_its_file():
    path = DATA / "gltf/LightsPunctualLamp/glTF/LightsPunctualLamp.gltf"
    expected = json.loads(path.read_bytes())["extensions"]["KHR_lights_punctual"]["lights"]
    scene = gb.load(path)
    assert_allclose(sorted(light.intensity for light in scene.lights), sorted(light["intensity"] for light in expected))
    assert any(node.material.transmission for node in drawn(scene))


@pytest.mark.parametrize(("name", "animation", "output"), [("Fox", "Run", "mask"), ("CesiumMilkTruck", None, "uv")])
def test_animated_models_move_and_come_back(name, animation, output):
    scene = khronos(name)
    scene.animation = animation or scene.animation
    camera, length = (
        gb.Camera.framing(scene, azimuth_degrees=90, width=160, height=120),
        scene.animations[scene.animation],
    )
    start, middle, end = (
        gb.render(scene, camera, outputs=(output,), time=t * length)[output] * 1.0 for t in (0, 0.4, 1)
    )
    assert np.abs(middle - start).sum() > 10 * np.abs(end - start).sum() + 1
