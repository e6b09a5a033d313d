"""Ids, the hierarchy, and adding, removing, copying and pickling."""

import copy
import itertools
import pickle

import numpy as np
import pytest
import trimesh

import gbuffer as gb
from helpers import place, quad, same_bits

FRONT = gb.Camera.orthographic((0, 0, 5), (0, 0, 0), view_height=4, width=32, height=32)


def ids_seen(scene):
    return set(np.unique(gb.render(scene, FRONT, "object_id").object_id)) - {0}


def family():
    scene = gb.Scene(background=(0.1, 0.2, 0.3), ambient=0.1)
    material = gb.Material(color_texture=np.random.default_rng(0).random((4, 4, 3)), name="speckled")
    top = scene.add(None, transform=place((1, 0, 0), (0, 0, 90)), name="top")
    middle = scene.add(quad(0.4), material, place((1, 0, 0)), parent=top)
    scene.add(middle.geometry, material, place((0, 1, 0)), parent=middle, id=40)
    scene.add(gb.PointLight(position=(0, 0, 1)), parent=middle, name="lamp")
    return scene


def test_automatic_ids_skip_those_in_use_and_given_ones_may_be_shared():
    scene = gb.Scene()
    assert [scene.add(None, id=id).id for id in (2, None, None, 2, np.int64(5), None)] == [2, 1, 3, 2, 5, 4]
    scene.nodes[0].id = 6
    assert scene.copy().add(None).id == pickle.loads(pickle.dumps(scene)).add(None).id == scene.add(None).id == 7


def test_the_largest_id_comes_back():
    scene = gb.Scene()
    scene.add(quad(), id=2**31 - 1)
    assert ids_seen(scene) == {2**31 - 1}


def test_transforms_compose_and_bounds_follow():
    scene = family()
    top, middle, leaf = scene.nodes
    assert top.geometry is None and leaf.parent is middle
    assert leaf.world_transform == pytest.approx(place((0, 1, 0), (0, 0, 90)))
    assert scene.bounds == pytest.approx(np.array([(-0.4, 0.6, 0), (1.4, 1.4, 0)]))
    leaf.parent = None
    scene.set_transforms([middle, leaf], [np.eye(4), place((0, 0, 3))])
    assert scene.bounds == pytest.approx(np.array([(-0.4, -0.4, 0), (1.4, 0.4, 3)]))


def test_hiding_a_node_hides_its_descendants():
    scene = family()
    assert ids_seen(scene) == {2, 40}
    scene.nodes[0].visible = False
    assert ids_seen(scene) == set()


def test_removing_a_node_takes_its_descendants_and_their_lights():
    scene = family()
    top, middle, leaf = scene.nodes
    other = scene.add(quad(0.3))
    scene.remove(middle)
    assert scene.nodes == [top, other] and not scene.lights and ids_seen(scene) == {other.id}
    with pytest.raises(ValueError, match="not in this scene"):
        scene.remove(other, leaf)
    scene.remove(top, other, top)
    assert not scene.nodes


def test_a_light_moves_with_its_transform_and_parent():
    moved, direct = gb.Scene(), gb.Scene()
    parent = moved.add(None, transform=place((0, 0, 2), (0, 90, 0)))
    moved.add(gb.SpotLight(position=(0, 0.5, 0), direction=(1, 0, 0)), transform=place((0, 0, 1)), parent=parent)
    direct.add(gb.SpotLight(position=(1, 0.5, 2), direction=(0, 0, -1)))
    for scene in moved, direct:
        scene.add(quad(2))
    expected = gb.render(direct, FRONT, "hdr").hdr
    assert expected.max() > 0.01 and gb.render(moved, FRONT, "hdr").hdr == pytest.approx(expected, abs=1e-5)


def test_a_light_added_to_a_second_scene_stays_put_in_the_first():
    first, second = gb.Scene(), gb.Scene()
    light = gb.PointLight(position=(0, 0, 1))
    assert first.add(light) is light
    added = second.add(light, transform=place((5, 0, 0)), parent=second.add(None))
    assert added is not light and light.parent is None and np.array_equal(light.transform, np.eye(4))
    with pytest.raises(ValueError, match="same scene"):
        light.parent = second.nodes[0]


def test_adding_a_scene_copies_its_nodes_and_shares_its_meshes():
    source, scene = family(), gb.Scene()
    scene.add(None, id=3)
    group = scene.add(source, transform=place((0, -1, 0)))
    _, _, top, middle, leaf = scene.nodes
    assert group.geometry is None and top.parent is group and top.name == "top"
    assert middle is not source.nodes[1] and middle.geometry is source.nodes[1].geometry
    assert [node.id for node in scene.nodes] == [3, 1, 2, 4, 5]
    assert scene.lights[0].parent is middle and source.lights[0].parent is source.nodes[1]
    assert leaf.world_transform[:3, 3] == pytest.approx((0, 0, 0))


def test_id_and_material_apply_to_every_descendant_of_an_added_scene():
    source, scene, material = family(), gb.Scene(), gb.Material()
    scene.add(source, material, id=7)
    assert ids_seen(scene) == {7} and all(node.material is material for node in scene.nodes)
    assert ids_seen(source) == {2, 40}


def test_a_scene_may_be_added_to_itself():
    scene = family()
    scene.add(scene, transform=place((-1, -2, 0)))
    assert len(scene.nodes) == 7 and len(scene.lights) == 2 and len(ids_seen(scene)) == 4


def test_adding_a_trimesh():
    scene = gb.Scene()
    node = scene.add(trimesh.creation.box((1, 2, 3)), transform=place((1, 0, 0)), id=9)
    assert node.id == 9 and scene.bounds.tolist() == [[0.5, -1, -1.5], [1.5, 1, 1.5]]


def test_a_refused_add_changes_nothing():
    scene = family()
    for thing in quad(), family(), gb.PointLight(position=(0, 0, 0)):
        with pytest.raises(ValueError, match="transform"):
            scene.add(thing, transform=np.ones((4, 4)))
    assert len(scene.nodes) == 3 and len(scene.lights) == 1 and scene.add(None).id == 3


def pickled_with_unaligned_buffers(scene):
    buffers = []
    data = pickle.dumps(scene, 5, buffer_callback=buffers.append)
    return pickle.loads(data, buffers=[memoryview(b"." + buffer.raw())[1:] for buffer in buffers])


@pytest.mark.parametrize("twin_of", [gb.Scene.copy, copy.copy, copy.deepcopy, pickled_with_unaligned_buffers])
def test_twins_render_alike_and_are_independent(twin_of):
    scene = family()
    outputs = ("hdr", "object_id", "position")
    before = gb.render(scene, FRONT, outputs)
    twin = twin_of(scene)
    assert all(same_bits(before[name], array) for name, array in gb.render(twin, FRONT, outputs).items())
    top, middle, leaf = twin.nodes
    assert (top.name, twin.lights[0].name, leaf.material.name) == ("top", "lamp", "speckled")
    assert leaf.material is middle.material and leaf.geometry is middle.geometry and leaf.parent is middle
    leaf.material.color_texture.image = np.zeros((1, 1))
    leaf.material.roughness = 1
    leaf.geometry.vertices = leaf.geometry.vertices * 2
    top.transform = np.eye(4)
    twin.lights[0].intensity = 9
    twin.add(quad(), parent=leaf)
    twin.remove(twin.lights[0], leaf)
    assert not same_bits(gb.render(twin, FRONT, "hdr").hdr, before.hdr)
    assert all(same_bits(before[name], array) for name, array in gb.render(scene, FRONT, outputs).items())


def test_the_deepest_hierarchy_renders_copies_and_pickles():
    scene = gb.Scene()
    nodes = [scene.add(None) for _ in range(1000)]
    nodes[0].geometry = quad()
    for child, parent in itertools.pairwise(nodes):  # children come first, the hard order
        child.parent = parent
    for twin in scene, scene.copy(), pickle.loads(pickle.dumps(scene)), copy.deepcopy(scene):
        assert ids_seen(twin) == {1}
    with pytest.raises(ValueError, match="nested more than 1000"):
        scene.add(None, parent=nodes[0])


def test_coplanar_surfaces_tie_repeatably():
    seen = set()
    for order in (3, 1, 2), (2, 3, 1), (1, 2, 3):
        scene = gb.Scene()
        for id in order:
            scene.add(quad(), id=id)
        seen |= ids_seen(scene)
    assert len(seen) == 1


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_the_studio_follows_the_camera_at_any_scale(scale):
    def picture(size, azimuth):
        scene = gb.Scene()
        scene.add(gb.shapes.sphere(size))
        eye = 3 * size * np.array([np.sin(azimuth), 0, np.cos(azimuth)])
        return gb.render(scene, gb.Camera.look_at(eye, (0, 0, 0), width=32, height=32)).color.astype(int)

    assert picture(1, 0)[16, 16].min() > 100
    assert np.abs(picture(scale, np.pi / 2) - picture(1, 0)).max() <= 2


def test_tracks_skins_and_morphs_pose_a_mesh():
    scene = gb.Scene()
    joint = scene.add(None)
    joint.tracks = [gb.Track(animation="rise", path="translation", times=(0, 2), values=[(0, 0, 0), (0, 0, 2)])]
    rigged = {"joints": np.zeros((4, 1)), "joint_weights": np.ones((4, 1))}
    node = scene.add(quad(**rigged, morph_vertices=np.tile((0, 0, 1), (1, 4, 1))))
    node.skin, node.morph_weights, scene.animation = gb.Skin([joint]), [0.25], "rise"
    outer = gb.Scene()
    outer.add(scene)
    assert scene.animations == {"rise": 2}
    for twin in scene, scene.copy(), pickle.loads(pickle.dumps(scene)), outer:
        for time, height in (-1, 0.25), (0.5, 0.75), (9, 2.25):
            assert gb.render(twin, FRONT, "depth", time=time).depth[16, 16] == pytest.approx(5 - height)
