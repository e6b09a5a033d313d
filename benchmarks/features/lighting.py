"""Pipelines, shadows, environments, probes and transparency."""

import itertools

import numpy as np

import gbuffer as gb
from benchmarks.features import SMALL, Run, Size, case
from benchmarks.features.common import orbit, still_life


def panorama() -> gb.Environment:
    """A 1024x512 sky of random radiance."""
    return gb.Environment(np.random.default_rng(0).random((512, 1024, 3), np.float32))


def with_lamps() -> gb.Scene:
    """The still life, with eight point lights in a spiral over it."""
    scene = still_life()
    for i in range(8):
        scene.add(gb.PointLight(position=(2 * np.cos(2.4 * i), 1 + 0.2 * i, 2 * np.sin(2.4 * i))))
    return scene


def with_probe() -> gb.Scene:
    """The still life, inside one probe."""
    scene = still_life()
    scene.add(gb.ReflectionProbe(position=(0, 1.2, 0), bounds=[(-4, 0, -4), (4, 3, 4)], blend_distance=1))
    return scene


def change_materials(nodes: list[gb.Node], **properties: object) -> None:
    """Assigns properties of these nodes' materials."""
    for node in nodes:
        if node.material:
            node.material.update(**properties)


def editing(scene: gb.Scene, size: Size) -> Run:
    """As `orbit`, but an object moves before each frame, so that no shadow map or probe is reused."""
    render, node, frames = orbit(scene, size), scene.nodes[1], itertools.count()

    def run() -> object:
        transform = node.transform.copy()
        transform[2, 3] = 0.1 * np.sin(next(frames))
        node.transform = transform
        return render()

    return run


def shadowed_by(light: gb.Light, size: Size) -> Run:
    """The still life with one object moving, under this light alone."""
    scene = still_life()
    scene.remove(scene.lights[0])
    scene.add(light)
    return editing(scene, size)


@case("lighting/nine lights, deferred")
def deferred(size: Size) -> Run:
    return orbit(with_lamps(), size)


@case("lighting/nine lights, forward")
def forward(size: Size) -> Run:
    return orbit(with_lamps(), size, pipeline="forward")


@case("lighting/nine lights, pixel_lights=1")
def one_pixel_light(size: Size) -> Run:
    return orbit(with_lamps(), size, pipeline="forward", pixel_lights=1)


@case("lighting/nine lights, pixel_lights=4")
def four_pixel_lights(size: Size) -> Run:
    return orbit(with_lamps(), size, pipeline="forward", pixel_lights=4)


@case("lighting/nine lights, vertex_lit")
def vertex_lit(size: Size) -> Run:
    scene = with_lamps()
    change_materials(scene.nodes, vertex_lit=True)
    return orbit(scene, size, pipeline="forward")


@case("lighting/directional shadow, redrawn")
def directional_shadow(size: Size) -> Run:
    return editing(still_life(shadows=True), size)


@case("lighting/spot shadow, redrawn")
def spot_shadow(size: Size) -> Run:
    spot = gb.SpotLight(position=(2, 4, 2), direction=(-1, -2, -1), inner_degrees=30, outer_degrees=40, shadows=True)
    return shadowed_by(spot, size)


@case("lighting/point shadow, redrawn")
def point_shadow(size: Size) -> Run:
    return shadowed_by(gb.PointLight(position=(0.5, 1.5, 1), shadows=True), size)


@case("lighting/studio")
def studio(size: Size) -> Run:
    scene = still_life()
    scene.remove(scene.lights[0])
    scene.ambient = None
    return orbit(scene, size)


@case("lighting/environment and sky")
def environment(size: Size) -> Run:
    scene = still_life()
    scene.environment = panorama()
    return orbit(scene, size)


@case("lighting/a new 1024x512 environment", size=SMALL)
def new_environment(size: Size) -> Run:
    scene, image = still_life(), panorama().image
    render = orbit(scene, size)

    def run() -> object:
        scene.environment = image.copy()
        return render()

    return run


@case("lighting/probe")
def probe(size: Size) -> Run:
    return orbit(with_probe(), size)


@case("lighting/probe, captured again", size=SMALL)
def probe_captured(size: Size) -> Run:
    return editing(with_probe(), size)


@case("lighting/lightmap")
def lightmap(size: Size) -> Run:
    scene = still_life()
    change_materials(scene.nodes, lightmap_texture=np.full((256, 256, 3), 128, np.uint8))
    return orbit(scene, size)


@case("lighting/alpha blending")
def blended(size: Size) -> Run:
    scene = still_life()
    change_materials(scene.nodes[1:], alpha=0.5)
    return orbit(scene, size)


@case("lighting/alpha masking")
def masked(size: Size) -> Run:
    scene = still_life()
    change_materials(scene.nodes[1:], color_texture=np.random.default_rng(0).integers(0, 256, (32, 32, 4), np.uint8))
    return orbit(scene, size)
