"""The built-in scene: a still life before an arcade, at dusk."""

import numpy as np

from gbuffer import shapes
from gbuffer._convert import Array
from gbuffer.camera import Camera
from gbuffer.demo.stage import SetUp
from gbuffer.demo.textures import chequer, dusk_sky, marble
from gbuffer.geometry import Mesh
from gbuffer.lights import DirectionalLight
from gbuffer.material import Material
from gbuffer.placement import place
from gbuffer.scene import Scene
from gbuffer.screen_effects import SSAO, SSR

TOWARD_SUN = (0.8, 0.33, 0.5)


def _arch(width: float, height: float, opening: float, spring: float, thickness: float) -> Mesh:
    """One bay of a wall, standing on the origin, whose doorway turns into a half circle at the height `spring`."""
    angles = np.linspace(np.pi, 0, 49)
    curve = np.column_stack([np.cos(angles), np.sin(angles)]) * opening / 2 + (0, spring)
    underside = np.vstack([[(-width / 2, 0), (-opening / 2, 0)], curve, [(opening / 2, 0), (width / 2, 0)]])
    top = underside * (1, 0) + (0, height)
    rails = [(top, 1), (underside, 1), (underside, -1), (top, -1)]  # around the wall's section
    vertices = np.stack([np.insert(points, 2, side * thickness / 2, axis=1) for points, side in rails], axis=1)
    index = np.arange(4 * len(underside)).reshape(-1, 4)
    onward = np.roll(index, -1, axis=1)
    faces = np.stack([index[:-1], onward[:-1], onward[1:], index[:-1], onward[1:], index[1:]], axis=-1)
    return Mesh(vertices.reshape(-1, 3), faces.reshape(-1, 3))


def _knot(radius: float, tube_radius: float) -> Mesh:
    """A trefoil in the XY plane: a torus whose tube is led along another path."""
    torus = shapes.torus(segments=320, tube_segments=32)
    assert torus.uvs is not None
    along, around = (2 * np.pi * (torus.uvs[:, [axis]] % 1) for axis in (0, 1))

    def path(t: Array) -> Array:
        reach = (2 + np.cos(3 * t)) / 3
        return np.asarray(radius * np.hstack([reach * np.sin(2 * t), reach * np.cos(2 * t), np.sin(3 * t) / 3]))

    def unit(vectors: Array) -> Array:
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))

    tangent = unit(path(along + 1e-2) - path(along - 1e-2))
    side = unit(np.cross(tangent, (0, 0, 1)))
    normals = side * np.cos(around) + np.cross(tangent, side) * np.sin(around)
    return Mesh(path(along) + tube_radius * normals, torus.faces, normals=normals, uvs=torus.uvs)


def _add_floor(scene: Scene) -> None:
    tiles = chequer(
        marble((0.012, 0.03, 0.04), (0.07, 0.12, 0.13), 1), marble((0.03, 0.065, 0.08), (0.1, 0.16, 0.17), 5)
    )
    square = shapes.plane(1200)
    assert square.uvs is not None
    square.uvs = square.uvs * 400
    material = Material(color=(1, 1, 1), color_texture=tiles, roughness=0.06, ior=2.2)
    scene.add(square, material, place(rotation_degrees=(0, 45, 0)), name="floor")


def _add_arcade(scene: Scene) -> None:
    """Bays on part of a circle, with a moulded pier at each joint."""
    radius, step_degrees, height, spring = 10.0, 13.0, 3.5, 2.1
    width = 2 * radius * np.tan(np.radians(step_degrees / 2))
    plaster, trim = Material(color="#3f7488", roughness=0.9), Material(color="#e6cdb8", roughness=0.8)
    bay, cornice = _arch(width, height, 1.7, spring, 0.5), shapes.box((width + 0.1, 0.12, 0.8))
    moulding, column = shapes.box((0.7, 0.1, 0.66)), shapes.cylinder(0.11, height, segments=24)
    for index in range(-4, 5):
        middle, joint = (place(rotation_degrees=(0, step_degrees * each, 0)) for each in (index, index - 0.5))
        scene.add(bay, plaster, middle @ place((0, 0, -radius)), name="arch")
        scene.add(cornice, trim, middle @ place((0, height, -radius)), name="cornice")
        scene.add(column, trim, joint @ place((0, height / 2, 0.2 - radius)), name="column")
        for level in (0.05, spring):
            scene.add(moulding, trim, joint @ place((0, level, -radius - 0.05)), name="moulding")


def _add_still_life(scene: Scene) -> None:
    stone = marble((0.82, 0.79, 0.75), (0.3, 0.3, 0.34), 11)
    white = Material(color=(1, 1, 1), color_texture=stone, roughness=0.35)
    gold = Material(color=(1.0, 0.74, 0.32), metallic=1, roughness=0.27)
    for step, radius in enumerate((1.45, 1.15, 0.85)):
        scene.add(shapes.cylinder(radius, 0.14, segments=128), white, place((0, 0.07 + 0.14 * step, 0)), name="step")
    scene.add(_knot(0.85, 0.18), gold, place((0, 1.26, 0), rotation_degrees=(0, 8, 0)), name="knot")

    ring = shapes.torus(1.4, 0.016, segments=192, tube_segments=12)
    scene.add(
        ring,
        Material(color=(0, 0, 0), emission=(12, 6.5, 2.6)),
        place((0, 1.48, -0.6), rotation_degrees=(90, 0, 0)),
        name="halo",
    )

    scene.add(shapes.cylinder(0.34, 0.85), Material(color="#d98a74", roughness=0.45), place((2.55, 0.425, -0.3)))
    scene.add(shapes.sphere(0.31), white, place((2.55, 1.16, -0.3), rotation_degrees=(20, 0, 0)))
    scene.add(shapes.box(0.6), Material(color="#e8b45c"), place((-3.1, 0.3, -0.2), rotation_degrees=(0, 35, 0)))
    balls = [
        (-1.75, 1.3, 0.42, Material(color="#c8483a", roughness=0.21)),
        (1.62, 1.9, 0.27, Material(color=(0.95, 0.95, 0.95), metallic=1, roughness=0.21)),
        (-0.8, 2.5, 0.13, gold),
    ]
    for x, z, radius, material in balls:
        scene.add(shapes.sphere(radius, segments=96), material, place((x, radius, z)))


def showcase(*, width: int = 1280, height: int = 720) -> SetUp:
    """The built-in scene, with a camera of this size in pixels and the settings that show it at its best."""
    scene = Scene(environment=dusk_sky(TOWARD_SUN))
    scene.add(
        DirectionalLight(
            direction=np.negative(TOWARD_SUN),
            color=(1.0, 0.72, 0.48),
            intensity=3.4,
            shadows=True,
            shadow_resolution=4096,
        )
    )
    _add_floor(scene)
    _add_arcade(scene)
    _add_still_life(scene)
    camera = Camera.look_at((0, 1.0, 9.2), (0, 0.9, 0), fov_y_degrees=31, width=width, height=height)
    return (
        scene,
        camera,
        {
            "ssr": SSR(max_roughness=0.2, edge_fade=0.004),
            "ssao": SSAO(radius=0.4),
            "bloom": True,
            "tonemap": "neutral",
            "antialias": 4,
        },
    )
