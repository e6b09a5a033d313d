"""The built-in shapes against their formulas."""

import numpy as np
import pytest

import gbuffer as gb
from helpers import degrees_between


@pytest.mark.parametrize(
    ("mesh", "size", "area", "volume"),
    [
        (gb.shapes.box(), (1, 1, 1), 6, 1),
        (gb.shapes.box((1, 2, 3)), (1, 2, 3), 22, 6),
        (gb.shapes.plane((2, 3), segments=3), (2, 0, 3), 6, 0),
        (gb.shapes.sphere(2), (4, 4, 4), 16 * np.pi, 32 / 3 * np.pi),
        (gb.shapes.torus(2, 0.5), (5, 1, 5), 4 * np.pi**2, np.pi**2),
        (gb.shapes.cylinder(2, 3), (4, 3, 4), 20 * np.pi, 12 * np.pi),
    ],
)
def test_size_area_volume_normals_and_uvs(mesh, size, area, volume):
    a, b, c = mesh.vertices[mesh.faces].transpose(1, 0, 2)
    outward = np.cross(b - a, c - a)
    assert mesh.vertices.max(axis=0) * 2 == pytest.approx(size)
    assert mesh.vertices.min(axis=0) * -2 == pytest.approx(size)
    assert np.linalg.norm(outward, axis=1).sum() / 2 == pytest.approx(area, rel=0.01)
    assert np.sum(a * outward) / 6 == pytest.approx(volume, rel=0.01)
    assert np.linalg.norm(outward, axis=1).min() > 1e-6
    assert np.linalg.norm(mesh.normals, axis=1) == pytest.approx(1)
    assert degrees_between(mesh.normals[mesh.faces], outward[:, None]).max() < 7
    assert mesh.uvs.min() == 0 and mesh.uvs.max() == 1
    (du1, dv1), (du2, dv2) = (mesh.uvs[mesh.faces[:, 1:]] - mesh.uvs[mesh.faces[:, :1]]).transpose(1, 2, 0)
    assert (du1 * dv2 - du2 * dv1 < 0).all(), "the texture is mirrored"


def test_normals_are_flat_unless_given_or_smooth():
    ball = gb.shapes.sphere(segments=16)
    camera = gb.Camera.look_at((0, 0, -2), (0, 0, 0), width=48, height=48)  # facing the texture's seam
    scene = gb.Scene()
    mesh = scene.add(gb.Mesh(ball.vertices, ball.faces)).geometry
    flat = gb.render(scene, camera, ("normal", "face_normal", "mask"))
    assert degrees_between(flat.normal, flat.face_normal)[flat.mask].max() < 0.05
    mesh.normals = "smooth"
    smooth = gb.render(scene, camera, ("normal", "position"))
    assert degrees_between(smooth.normal, smooth.position)[flat.mask].max() < 5
    assert degrees_between(flat.normal, smooth.position)[flat.mask].max() > 10
