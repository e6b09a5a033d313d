"""Labels against Embree and against the caller's own arrays."""

import numpy as np
import pytest

import gbuffer as gb
from helpers import byte_difference, pinhole_rays, place, public_file, quad, same_bits
from raytracer import RayTracer

CAMERA = gb.Camera.look_at((1, 1.2, 2), (0, 0, 0), fov_y_degrees=45, width=96, height=72)
LABELS = ("mask", "depth", "position", "object_id", "triangle_id", "barycentric")


def interpolated(frame, node, values):
    """The node's pixels, and per-vertex values at them."""
    seen = frame.object_id == node.id
    corners = np.asarray(values, float)[node.geometry.faces[frame.triangle_id[seen]]]
    return seen, np.einsum("nk,nkc->nc", frame.barycentric[seen], corners)


def in_world(node):
    return node.geometry.vertices @ node.world_transform[:3, :3].T + node.world_transform[:3, 3]


def bunny():
    scene = gb.load(public_file("meshes/obj/stanford-bunny.obj"))
    return scene, gb.Camera.framing(scene, width=320, height=240)


def sponza():
    loaded, scene = gb.load(public_file("meshes/obj/sponza/sponza.obj")), gb.Scene()
    for node in loaded.nodes:
        if node.geometry is not None:  # without materials, since Embree knows nothing of cut-outs
            scene.add(node.geometry, transform=node.world_transform)
    low, high = scene.bounds
    eye, target = low + (high - low) * np.array([(0.75, 0.2, 0.5), (0.2, 0.3, 0.45)])
    return scene, gb.Camera.look_at(eye, target, width=320, height=240)


@pytest.mark.parametrize("model", [bunny, sponza])
def test_triangles_and_depth_agree_with_embree(model):
    scene, camera = model()
    frame = gb.render(scene, camera, LABELS)
    hits = RayTracer(scene).trace(camera.position, pinhole_rays(camera))
    same = frame.mask & hits.found & (frame.object_id == hits.object_id) & (frame.triangle_id == hits.triangle_id)
    assert frame.mask.mean() > 0.1
    assert same[frame.mask | hits.found].mean() >= 0.995
    assert (np.abs(frame.depth[same] / hits.distance[same] - 1) < 1e-4).mean() >= 0.999
    for node in scene.nodes:
        if node.geometry is not None:
            seen, rebuilt = interpolated(frame, node, in_world(node))
            assert (np.linalg.norm(rebuilt - frame.position[seen], axis=-1) < 1e-4 * frame.depth[seen]).all()


@pytest.mark.parametrize("pipeline", ["deferred", "forward"])
@pytest.mark.parametrize(
    "camera", [CAMERA, gb.Camera.orthographic((1, 1, 2), (0, 0, 0), view_height=2, width=96, height=72)]
)
def test_barycentric_rebuilds_position_uv_and_local_position(pipeline, camera):
    scene, ring = gb.Scene(), gb.shapes.torus()
    shuffled = gb.Mesh(ring.vertices, np.random.default_rng(0).permutation(ring.faces), uvs=ring.uvs)
    nodes = [
        scene.add(shuffled, transform=place((-0.5, 0, 0), (40, 0, 10), (1, 2, 1))),
        scene.add(shuffled, transform=place((0.5, 0, 0), (70, 20, 0), (-1, 1, 1))),
        scene.add(quad(), transform=place((0, 0, -0.6), scale=(1, 1, 0))),
    ]
    frame = gb.render(scene, camera, (*LABELS, "uv", "local_position"), pipeline=pipeline)
    for node in nodes:
        seen, position = interpolated(frame, node, in_world(node))
        assert seen.sum() > 200
        assert np.abs(position - frame.position[seen]).max() < 3e-4
        assert np.abs(interpolated(frame, node, node.geometry.vertices)[1] - frame.local_position[seen]).max() < 3e-3
        assert np.abs(interpolated(frame, node, node.geometry.uvs)[1] - frame.uv[seen]).max() < 3e-3
    assert frame.barycentric.min() == 0
    assert np.allclose(frame.barycentric.sum(-1), frame.mask, atol=1e-6)
    empty = ~frame.mask
    assert (frame.triangle_id[empty] == -1).all() and not frame.uv[empty].any()
    assert np.isnan(frame.local_position[empty]).all()
    assert same_bits(gb.render(scene, camera, "barycentric", pipeline=pipeline).barycentric, frame.barycentric)


def test_barycentric_keeps_its_precision_far_from_the_origin():
    far, weights = np.array([4e6, 5e6, -3e6]), []
    for offset in (0, far):
        scene = gb.Scene()
        scene.add(gb.Mesh(quad().vertices + offset, quad().faces))
        camera = gb.Camera.look_at(CAMERA.position + offset, np.zeros(3) + offset, width=48, height=36)
        weights.append(gb.render(scene, camera, "barycentric").barycentric)
    assert weights[0].any() and np.abs(weights[0] - weights[1]).max() < 1e-4


def test_barycentric_is_nan_where_a_hook_moves_the_corners():
    scene = gb.Scene()
    scene.add(quad(0.5), gb.Material(vertex="void vertex(inout Vertex v) { v.position.x += 0.3; }"))
    frame = gb.render(scene, CAMERA, LABELS)
    assert frame.mask.any() and same_bits(np.isnan(frame.barycentric).all(-1), frame.mask)


def test_only_gives_amodal_masks():
    scene, alone = gb.Scene(), gb.Scene()
    group = scene.add(quad(0.2), transform=place((0, 0, -0.5)))
    hidden = scene.add(gb.shapes.torus(), parent=group)
    scene.add(quad(0.4), transform=place((0.3, 0.3, 0.5)))
    alone.add(hidden.geometry, transform=hidden.world_transform, id=hidden.id)
    amodal, expected = gb.render(scene, CAMERA, LABELS, only=hidden), gb.render(alone, CAMERA, LABELS)
    assert all(same_bits(amodal[name], expected[name]) for name in LABELS)
    assert (gb.render(scene, CAMERA, "object_id").object_id == hidden.id).sum() < 0.8 * amodal.mask.sum()
    assert set(gb.render(scene, CAMERA, "object_id", only=[group]).object_id.flat) == {0, group.id, hidden.id}
    assert not gb.render(scene, CAMERA, "mask", only=[]).mask.any()
    with pytest.raises(ValueError, match="not in this scene"):
        gb.render(alone, CAMERA, only=hidden)


@pytest.mark.parametrize("pipeline", ["deferred", "forward"])
def test_a_background_photo_returns_exactly_and_blends_in_linear_light(pipeline):
    photo = np.random.default_rng(2).integers(0, 256, (72, 96, 3), np.uint8)
    scene = gb.Scene()
    scene.add(quad(0.5), gb.Material(color=(1, 1, 1), alpha=0.5, unlit=True))
    frame = gb.render(scene, CAMERA, ("color", "alpha"), background=photo, pipeline=pipeline)
    covered = frame.alpha > 0
    assert covered.sum() > 500 and same_bits(frame.color[~covered], photo[~covered])
    linear = np.where(photo <= 10, photo / 255 / 12.92, ((photo / 255 + 0.055) / 1.055) ** 2.4)
    blended = np.round(255 * (1.055 * (0.5 + 0.5 * linear) ** (1 / 2.4) - 0.055))
    assert byte_difference(frame.color, blended)[covered].max() <= 1
    with pytest.raises(ValueError, match=r"camera's shape \(72, 96, 3\)"):
        gb.render(scene, CAMERA, background=photo[1:])
