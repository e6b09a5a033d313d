"""Ambient occlusion beside closed forms and a ray tracer."""

import numpy as np
import pytest

import gbuffer as gb
from helpers import place, quad, unit
from raytracer import RayTracer
from screen_scenes import shapes, shapes_camera


def occlusion(scene, camera, **options):
    outputs = ("ambient_occlusion", "position", "normal", "mask", "object_id")
    return gb.render(scene, camera, outputs=outputs, ssao=gb.SSAO(**options))


@pytest.mark.parametrize("orthographic", [False, True])
@pytest.mark.parametrize("degrees", [(0, 0, 0), (-12, 0, 5), (70, 30, 0)])
def test_an_open_plane_and_the_background_are_exactly_unoccluded(orthographic, degrees):
    scene = gb.Scene()
    scene.add(gb.shapes.plane(3), transform=place(degrees=degrees))
    frame = occlusion(scene, shapes_camera(orthographic=orthographic))
    assert 0.02 < frame.mask.mean() < 0.95
    assert np.all(frame.ambient_occlusion == 1)


def test_a_convex_shape_is_unoccluded():
    scene = gb.Scene()
    scene.add(gb.shapes.sphere(1.0), gb.Material(double_sided=False))
    assert occlusion(scene, shapes_camera()).ambient_occlusion.min() > 0.99


@pytest.mark.parametrize("orthographic", [False, True])
@pytest.mark.parametrize(("options", "tolerance"), [({}, 0.1), ({"steps": 24, "slices": 4}, 0.04)])
def test_a_crease_hides_a_segment_of_the_disc(orthographic, options, tolerance):
    scene = gb.Scene()
    scene.add(gb.shapes.plane(20), id=1)
    scene.add(quad(10), id=2)
    size = {"width": 384, "height": 384}  # large enough for the lattice to skip pixels
    camera = (
        gb.Camera.orthographic((0, 3, 3), (0, 0, 0), view_height=3, **size)
        if orthographic
        else gb.Camera.look_at((0, 2, 2), (0, 0, 0), **size)
    )
    frame = occlusion(scene, camera, radius=0.6, **options)
    x, y, z = np.moveaxis(frame.position, -1, 0)
    a = np.clip((y + z) / 0.6, 0, 1)
    expected = 1 - (np.arccos(a) - a * np.sqrt(1 - a * a)) / np.pi
    inner = (np.abs(x) < 0.7) & (a > 0.08)
    assert expected[inner].min() < 0.6
    assert np.abs(frame.ambient_occlusion - expected)[inner].max() < tolerance


def test_simple_shapes_agree_with_a_ray_tracer():
    scene = shapes(gb.Material())
    frame = occlusion(scene, shapes_camera(), radius=0.5)
    chosen = frame.mask & (np.arange(frame.mask.size).reshape(frame.mask.shape) % 7 == 0)
    position, normal = frame.position[chosen][:, None], frame.normal[chosen][:, None]
    rays = unit(normal + unit(np.random.default_rng(0).normal(size=(len(position), 128, 3))))
    expected = (RayTracer(scene).trace(position + 2e-3 * normal, rays).distance > 0.5).mean(-1)
    found, shaded = frame.ambient_occlusion[chosen], expected < 0.9
    assert shaded.sum() > 100
    assert np.abs(found - expected).mean() < 0.02
    assert np.abs(found - expected)[shaded].mean() < 0.12


@pytest.mark.parametrize("scale", [1e-3, 1e4])
def test_the_default_radius_suits_any_scale(scale):
    a, b = (occlusion(shapes(gb.Material(), s), shapes_camera(s)).ambient_occlusion for s in (1, scale))
    assert a.min() < 0.5
    assert np.abs(a - b).mean() < 1e-4


def test_intensity_is_a_power():
    a, b = (occlusion(shapes(gb.Material()), shapes_camera(), intensity=i).ambient_occlusion for i in (1, 2))
    assert np.allclose(a * a, b, atol=1e-3)


@pytest.mark.parametrize("pipeline", ["deferred", "forward"])
def test_it_dims_indirect_light_only(pipeline):
    scene, camera = shapes(gb.Material()), shapes_camera()
    indirect = gb.render(scene, camera, outputs=("hdr",), pipeline=pipeline).hdr
    scene.add(gb.DirectionalLight(direction=(-1, -2, -1)))
    plain = gb.render(scene, camera, outputs=("hdr",), pipeline=pipeline).hdr
    frame = gb.render(scene, camera, outputs=("hdr", "ambient_occlusion"), pipeline=pipeline, ssao=True)
    assert np.allclose(frame.hdr, plain - indirect * (1 - frame.ambient_occlusion[..., None]), atol=1e-4)
