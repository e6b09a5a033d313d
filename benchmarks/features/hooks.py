"""Hooks, transmission and the ready-made effects, each on the still life."""

import itertools
from collections.abc import Callable
from functools import partial

import numpy as np

import gbuffer as gb
from benchmarks.description import translation
from benchmarks.features import Run, Size, case, target
from benchmarks.features.common import orbit, still_life

PLAIN = "core/color and depth"
STRIPES = "uniform float count; void surface(inout Surface s) { s.color *= step(0.5, fract(s.position.y * count)); }"
RIPPLE = "void vertex(inout Vertex v) { v.position += 0.02 * sin(30.0 * v.position.y) * v.normal; }"
EXPLODE = """
void geometry(Corner corners[3]) {
    vec3 shift = 0.05 * gb_face_normal(corners);
    for (int i = 0; i < 3; i++) corners[i].position += shift, gb_emit(corners[i]);
}"""
BANDS = """
vec3 lighting(Surface s, Light light) {
    return s.color * light.color * ceil(3.0 * max(dot(s.normal, light.direction), 0.0)) / (3.0 * GB_PI);
}"""


def _made_of(material: gb.Material) -> gb.Scene:
    scene = still_life()
    for node in scene.nodes[1:]:
        node.material = material
    return scene


def _material_case(make: Callable[[], gb.Material], size: Size) -> Run:
    return orbit(_made_of(make()), size)


MATERIALS: dict[str, Callable[[], gb.Material]] = {
    "surface": lambda: gb.Material(surface=STRIPES, uniforms={"count": 8}),
    "vertex": lambda: gb.Material(vertex=RIPPLE),
    "geometry": lambda: gb.Material(geometry=EXPLODE),
    "lighting": lambda: gb.Material(lighting=BANDS),
    "transmission": lambda: gb.Material(transmission=1, roughness=0.3),
    "flat shading": lambda: gb.effects.flat_shading(),
    "matcap": lambda: gb.effects.matcap(np.linspace(0, 1, 256 * 256).reshape(256, 256)),
    "soft particles": lambda: gb.effects.soft_particles(),
}
for name, make in MATERIALS.items():
    case(f"hooks/{name}")(partial(_material_case, make))


@case("hooks/surface, a new uniform each frame")
def changing_uniform(size: Size) -> Run:
    """A compile would take many frames' time."""
    material, counts = MATERIALS["surface"](), itertools.count(1)
    render = orbit(_made_of(material), size)

    def run() -> object:
        material.uniforms["count"] = 8 + 1 / next(counts)
        return render()

    return run


@case("hooks/unused")
def unused(size: Size) -> Run:
    """Hooks and transmission on hidden nodes."""
    scene = still_life()
    for make in MATERIALS.values():
        scene.add(gb.shapes.box(), make()).visible = False
    return orbit(scene, size)


def _glass(count: int, size: Size) -> Run:
    """One wall of glass, cut into `count` panes."""
    scene, pane = still_life(), gb.shapes.box((3 / count, 1, 0.02))
    for i in range(count):
        scene.add(pane, gb.effects.frosted_glass(), translation((3 * (i + 0.5) / count - 1.5, 0.5, 0.8)))
    return orbit(scene, size, commands=[gb.effects.grab(scene)])


case("hooks/frosted glass")(partial(_glass, 1))
case("hooks/frosted glass, ten objects")(partial(_glass, 10))


@case("hooks/forward reflection")
def forward_reflection(size: Size) -> Run:
    """With its grab."""
    scene = _made_of(gb.effects.forward_reflection())
    return orbit(scene, size, commands=[gb.effects.grab(scene)])


@case("hooks/four decals")
def decals(size: Size) -> Run:
    """Colour and normal, a unit wide each."""
    picture = np.random.default_rng(0).random((64, 64, 3))
    places = [translation((x, 0, z)) for x in (-1, 1) for z in (-1, 1)]
    commands = gb.effects.decals(*(gb.effects.Decal(m, color_texture=picture, normal_texture=picture) for m in places))
    return orbit(still_life(), size, commands=[commands])


target("hooks/surface, a new uniform each frame", at_most={"hooks/surface": 1.1}, ms=0.1)
target("hooks/unused", at_most={PLAIN: 1.1})
target("hooks/frosted glass, ten objects", at_most={"hooks/frosted glass": 1.25}, ms=1)
