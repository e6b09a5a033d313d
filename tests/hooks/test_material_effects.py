import numpy as np
import pytest

import gbuffer as gb
from helpers import byte_difference, pinhole_rays, place, quad, unit
from hooks.stage import CENTRE, FRONT, scene_of


def ramps(side=64):
    """Red is u and green is v."""
    u, v = np.meshgrid(*[(np.arange(side) + 0.5) / side] * 2)
    return np.dstack([u, v, np.ones_like(u)])


@pytest.mark.parametrize("pipeline", ["deferred", "forward"])
@pytest.mark.parametrize("mirror", [1, -1])
def test_flat_shading_gives_each_face_its_centroids_colour(pipeline, mirror):
    mesh, sun = gb.shapes.sphere(1.8, segments=12), unit(np.array([1, 2, 2]))
    material = gb.effects.flat_shading(color=1, color_texture=ramps())
    scene = scene_of(material, mesh, np.diag([mirror, 1, 1, 1]), ambient=(0.1, 0.2, 0.3))
    scene.add(gb.DirectionalLight(direction=-sun, intensity=2))
    frame = gb.render(scene, FRONT, ("hdr", "triangle_id", "normal"), pipeline=pipeline)
    a, b, c = np.moveaxis(mesh.vertices[mesh.faces], 1, 0)
    normals = unit(np.cross(b - a, c - a)) * (mirror, 1, 1)
    light = np.maximum(normals @ sun, 0)[:, None] * 2 / np.pi + (0.1, 0.2, 0.3)
    colors = np.column_stack([mesh.uvs[mesh.faces].mean(1), np.ones(len(a))]) * light
    seen = frame.triangle_id >= 0
    assert len(np.unique(frame.triangle_id)) > 50
    assert np.allclose(frame.hdr[seen], colors[frame.triangle_id[seen]], atol=1e-3)
    assert np.allclose(frame.normal[seen], normals[frame.triangle_id[seen]], atol=1e-3)


def test_flat_shading_lights_the_side_that_is_seen():
    scene = scene_of(gb.effects.flat_shading(color=1), None, place(degrees=(0, 180, 0)))
    scene.add(gb.DirectionalLight(direction=(0, 0, -1), intensity=np.pi))
    assert np.allclose(gb.render(scene, FRONT, "hdr").hdr[CENTRE], 1)


def test_a_matcap_ball_shows_its_picture_upright():
    frame = gb.render(scene_of(gb.effects.matcap(ramps()), gb.shapes.sphere(2)), FRONT, ("hdr", "mask"))
    assert np.allclose(frame.hdr[frame.mask], ramps()[frame.mask], atol=0.01)


def test_a_matcap_is_centred_on_the_ray_away_from_the_axis():
    camera = gb.Camera.look_at((0, 0, 0), (0, 0, -1), fov_y_degrees=90, width=64, height=64)
    scene = scene_of(gb.effects.matcap(ramps()), gb.shapes.sphere(), place(3 * pinhole_rays(camera)[10, 55]))
    assert np.allclose(gb.render(scene, camera, "hdr").hdr[10, 55], (0.5, 0.5, 1), atol=0.01)


def test_a_matcap_follows_a_normal_map():
    bump = np.array([0.48, 0.6, 0.64])
    material = gb.effects.matcap(ramps(), normal_texture=[[bump / 2 + 0.5]])
    hdr = gb.render(scene_of(material, quad()), FRONT, "hdr").hdr
    assert np.allclose(hdr[CENTRE], (0.5 + 0.495 * 0.48, 0.5 - 0.495 * 0.6, 1), atol=0.002)


def test_a_matcaps_bytes_are_srgb():
    picture = np.full((4, 4, 3), (200, 90, 17), np.uint8)
    color = gb.render(scene_of(gb.effects.matcap(picture)), FRONT, "color").color
    assert byte_difference(color[CENTRE], picture[0, 0]).max() == 0
