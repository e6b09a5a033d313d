"""`hdr` against glTF's BRDF and lights, evaluated in NumPy at closed-form hit points."""

import numpy as np
import pytest

import gbuffer as gb
from helpers import pinhole_rays, place, quad, unit

PLACEMENT = place(degrees=(-63, 11, 0))
NORMAL = PLACEMENT[:3, 2]
COLOR = np.array([0.9, 0.5, 0.2])


def reflected(light, view, color, metallic, roughness):
    half = unit(light + view)
    nl, nv, nh, vh = (
        np.sum(a * b, -1, keepdims=True) for a, b in ((NORMAL, light), (NORMAL, view), (NORMAL, half), (view, half))
    )
    a2, f0, nl = roughness**4, 0.04 * (1 - metallic) + color * metallic, np.maximum(nl, 0)
    fresnel = f0 + (1 - f0) * (1 - vh) ** 5
    distribution = a2 / (np.pi * (nh**2 * (a2 - 1) + 1) ** 2)
    visibility = 0.5 / (nv * np.sqrt(a2 + (1 - a2) * nl**2) + nl * np.sqrt(a2 + (1 - a2) * nv**2))
    return ((1 - fresnel) * color * (1 - metallic) / np.pi + fresnel * distribution * visibility) * nl


def arriving(light, points):
    strength = light.color * light.intensity
    if isinstance(light, gb.DirectionalLight):
        return -unit(light.direction.astype(float)), strength
    distance = np.linalg.norm(light.position - points, axis=-1, keepdims=True)
    direction = (light.position - points) / distance
    strength = strength * np.clip(1 - (distance / (light.range or np.inf)) ** 4, 0, 1) / distance**2
    if isinstance(light, gb.SpotLight):
        inner, outer = np.cos(np.radians([light.inner_degrees, light.outer_degrees]))
        strength = (
            strength * np.clip((-direction @ unit(light.direction) - outer) / (inner - outer), 0, 1)[..., None] ** 2
        )
    return direction, strength


def compare(lights, camera, metallic=0.0, roughness=0.5, **settings):
    scene = gb.Scene()
    scene.add(quad(50), gb.Material(color=COLOR, metallic=metallic, roughness=roughness), PLACEMENT)
    for light in lights:
        scene.add(light)
    rays = pinhole_rays(camera)
    points = camera.position - rays * (camera.position @ NORMAL / (rays @ NORMAL))[..., None]
    expected = 0
    for light in lights:
        direction, strength = arriving(light, points)
        expected = expected + reflected(direction, -unit(rays), COLOR, metallic, roughness) * strength
    actual = gb.render(scene, camera, "hdr", **settings).hdr
    np.testing.assert_allclose(actual, expected, rtol=0.03, atol=1e-4 * np.median(expected) + 1e-9)
    return expected


EYE = np.array([0.4, 2.0, 3.0])
MIRRORED = 2 * NORMAL * (EYE @ NORMAL) - EYE  # a light here puts its highlight at the origin
LIGHTS = {
    "directional": lambda: gb.DirectionalLight(direction=-MIRRORED, color=(1, 0.9, 0.7)),
    "point": lambda: gb.PointLight(position=MIRRORED, intensity=20),
    "ranged": lambda: gb.PointLight(position=MIRRORED, intensity=20, range=4),
    "spot": lambda: gb.SpotLight(
        position=MIRRORED, direction=-MIRRORED, inner_degrees=3, outer_degrees=12, intensity=20
    ),
}


@pytest.mark.parametrize("light", LIGHTS)
@pytest.mark.parametrize("metallic", [0.0, 1.0])
@pytest.mark.parametrize("roughness", [0.05, 0.1, 0.3, 1.0])
def test_one_light(light, metallic, roughness):
    for fov in (2, 40):  # inside the highlight, and all around it
        camera = gb.Camera.look_at(EYE, (0, 0, 0), fov_y_degrees=fov, width=96, height=64)
        assert compare([LIGHTS[light]()], camera, metallic, roughness).max() > 0.01


def scattered(count, seed):
    rng = np.random.default_rng(seed)
    return (rng.uniform((-3, -3, 0.2), (3, 3, 1), (count, 3)) @ PLACEMENT[:3, :3].T), rng


@pytest.mark.parametrize("pipeline", ["deferred", "forward"])
def test_five_thousand_overlapping_lights(pipeline):
    positions, rng = scattered(5000, 0)
    lights = [gb.PointLight(position=p, color=rng.random(3), intensity=0.002, range=20) for p in positions]
    compare(lights, gb.Camera.look_at(EYE, (0, 0, 0), fov_y_degrees=40, width=24, height=18), pipeline=pipeline)


@pytest.mark.parametrize("pipeline", ["deferred", "forward"])
def test_tiles_lose_no_light_of_any_type(pipeline):
    positions, rng = scattered(150, 1)
    lights = [gb.PointLight(position=p, range=rng.uniform(0.3, 1.2)) for p in positions[:80]]
    for p in positions[80:]:
        cone = {"inner_degrees": 5, "outer_degrees": rng.uniform(15, 85), "range": rng.choice([1.5, None])}
        lights.append(gb.SpotLight(position=p, direction=rng.normal(size=3) * 0.5 - NORMAL, **cone))
    lights += [gb.DirectionalLight(direction=rng.normal(size=3) - NORMAL, intensity=0.1) for _ in range(11)]
    compare(lights, gb.Camera.look_at(EYE, (0, 0, 0), fov_y_degrees=50, width=150, height=100), pipeline=pipeline)


def test_tiles_under_an_orthographic_camera():
    scene = gb.Scene()
    scene.add(gb.shapes.plane(8))
    positions = np.random.default_rng(2).uniform((-3, 0.1, -3), (3, 0.5, 3), (12, 3))
    camera = gb.Camera.orthographic((1, 5, 4), (0, 0, 0), view_height=6, width=120, height=90)
    total = 0
    for position in positions:
        light = scene.add(gb.PointLight(position=position, range=1))
        total = total + gb.render(scene, camera, "hdr").hdr
        scene.remove(light)
    for position in positions:
        scene.add(gb.PointLight(position=position, range=1))
    np.testing.assert_allclose(gb.render(scene, camera, "hdr").hdr, total, rtol=1e-3, atol=1e-5)


def test_both_sides_of_a_quad_look_the_same():
    pictures = []
    for side in (1, -1):
        scene = gb.Scene()
        scene.add(quad(normals=[(0, 0, 1)] * 4))
        scene.add(gb.PointLight(position=(0, 0, 3 * side), intensity=9))
        pictures.append(
            gb.render(scene, gb.Camera.look_at((0, 0, 3 * side), (0, 0, 0), width=32, height=32), "hdr").hdr
        )
    assert pictures[0].max() > 0.2
    np.testing.assert_allclose(*pictures, rtol=1e-4)


def test_a_light_follows_its_transform_and_parent():
    camera = gb.Camera.look_at(EYE, (0, 0, 0), width=32, height=24)
    moved, direct = gb.Scene(), gb.Scene()
    group = moved.add(None, transform=place((1, 2, 0), scale=2))
    moved.add(
        gb.SpotLight(position=(0, 0, 0.5), direction=(0, 0, -1), range=9),
        transform=place(degrees=(-90, 0, 0)),
        parent=group,
    )
    direct.add(gb.SpotLight(position=(1, 3, 0), direction=(0, -1, 0), range=9))
    for scene in (moved, direct):
        scene.add(gb.shapes.plane(9))
    expected = gb.render(direct, camera, "hdr").hdr
    assert expected.max() > 0.01
    np.testing.assert_allclose(gb.render(moved, camera, "hdr").hdr, expected, atol=1e-6)
