"""trimesh's objects, added to a scene with their visuals."""

import io

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from trimesh.visual import TextureVisuals
from trimesh.visual.material import MultiMaterial, PBRMaterial

import gbuffer as gb
from gbuffer.loaders import from_trimesh
from loading.model_files import (
    BLUE,
    QUADRANTS,
    RED,
    SQUARE,
    SQUARE_FACES,
    drawn,
    front_view,
    only,
    quadrant_colors,
    quadrant_image,
    triangles,
)

UVS = (SQUARE[:, :2] + 1) / 2


def scene_of(obj):
    scene = gb.Scene()
    scene.add(obj)
    return scene


def square(**options):
    return trimesh.Trimesh(SQUARE, SQUARE_FACES, process=False, **options)


def test_a_mesh_is_one_node_with_the_same_arrays():
    box = trimesh.creation.box()
    node = gb.Scene().add(box, gb.Material(color=(1, 0, 0)), id=7)
    assert_array_equal(node.geometry.vertices, box.vertices)
    assert_array_equal(node.geometry.faces, box.faces)
    assert node.geometry.normals is None
    assert (node.id, tuple(node.material.color)) == (7, (1, 0, 0))


def test_given_normals_are_used():
    assert_allclose(only(scene_of(square(vertex_normals=[[0, 0.6, 0.8]] * 4))).geometry.normals[0], [0, 0.6, 0.8])


def test_vertex_and_face_colours():
    frame = front_view(scene_of(square(vertex_colors=[[255, 128, 0]] * 4)), ("albedo",))
    assert_allclose(frame.albedo[9, 9], (1, 0.21586, 0), atol=2e-3)
    frame = front_view(scene_of(square(face_colors=[RED, BLUE])), ("albedo", "triangle_id"))
    assert_allclose(frame.albedo, np.divide([RED, BLUE], 255)[frame.triangle_id], atol=2e-3)


@pytest.mark.parametrize("pbr", [False, True])
def test_textures(pbr):
    image = Image.open(io.BytesIO(quadrant_image()))
    material = {"material": PBRMaterial(baseColorTexture=image, metallicFactor=0)} if pbr else {"image": image}
    assert_array_equal(quadrant_colors(scene_of(square(visual=TextureVisuals(uv=UVS, **material)))), QUADRANTS)


def test_a_material_for_each_face():
    materials = MultiMaterial([PBRMaterial(baseColorFactor=[*color, 255], metallicFactor=0) for color in (RED, BLUE)])
    scene = scene_of(square(visual=TextureVisuals(uv=UVS, material=materials, face_materials=[1, 0])))
    assert_array_equal(quadrant_colors(scene)[[0, 1], [0, 1]], [RED, BLUE])


def test_a_scene_keeps_its_placements_and_shares_its_meshes():
    source = trimesh.Scene()
    source.add_geometry(square(), "a", "square", transform=trimesh.transformations.rotation_matrix(1, [1, 2, 3]))
    source.graph.update("b", "a", matrix=trimesh.transformations.translation_matrix([5, 0, 0]), geometry="square")
    scene = scene_of(source)
    assert_allclose(triangles(scene), source.to_mesh().triangles, atol=1e-6)
    first, second = drawn(scene)
    assert (first.name, second.name) == ("a", "b")
    assert first.geometry is second.geometry


@pytest.mark.parametrize("colors", [None, [[200, 100, 7]]])
def test_point_clouds(colors):
    frame = front_view(scene_of(trimesh.PointCloud([[0, 0, 0]], colors=colors)), ("color", "mask"), size=9)
    assert frame.mask[4, 4]
    assert colors is None or frame.color[4, 4].tolist() == colors[0]


@pytest.mark.parametrize("dimensions", [2, 3])
def test_paths(dimensions):
    path = trimesh.load_path(SQUARE[:, :dimensions])
    path.colors = [[*RED, 255]]
    lines = only(scene_of(path)).geometry
    assert_array_equal(lines.segments, SQUARE[[[0, 1], [1, 2], [2, 3]]])
    assert lines.colors is not None


def test_anything_else_is_refused():
    with pytest.raises(TypeError, match="not list"):
        from_trimesh([])
