"""The plain frame, which other cases are compared with, and what outputs, lights and entry points add to it."""

import numpy as np

import gbuffer as gb
from benchmarks.adapters.gbuffer import point_light
from benchmarks.description import scattered_lamps
from benchmarks.features import SMALL, Run, Size, case, target
from benchmarks.features.common import cameras, orbit, still_life

HD = Size(1280, 720)


@case("core/color and depth")
def color_and_depth(size: Size) -> Run:
    """The default render."""
    return orbit(still_life(), size)


@case("core/depth alone")
def depth_alone(size: Size) -> Run:
    """No shading at all."""
    return orbit(still_life(), size, outputs=("depth",))


@case("core/all outputs")
def all_outputs(size: Size) -> Run:
    """Every buffer."""
    return orbit(still_life(), size, outputs="all")


@case("core/numpy fills all outputs")
def numpy_fill(size: Size) -> Run:
    """The floor under "all outputs": allocating and writing that much memory."""
    frame = gb.render(still_life(), cameras(size)[0], outputs="all")
    return lambda: [np.ones(array.shape, array.dtype) for array in frame.values()]


def _lit_by(count: int, size: Size) -> Run:
    scene = still_life()
    for lamp in scattered_lamps(count):
        scene.add(point_light(lamp))
    return orbit(scene, size)


@case("core/64 lights", size=HD)
def some_lights(size: Size) -> Run:
    """The lamps of the `lights` workload."""
    return _lit_by(64, size)


@case("core/1024 lights", size=HD)
def many_lights(size: Size) -> Run:
    """As many lamps to the square unit, over sixteen times the area."""
    return _lit_by(1024, size)


@case("core/one box", size=Size(64, 64))
def one_box(size: Size) -> Run:
    """The fixed cost of a call."""
    scene = gb.Scene()
    scene.add(gb.shapes.box())
    return orbit(scene, size)


@case("core/16 single renders", size=SMALL)
def singles(size: Size) -> Run:
    """What a batch or a stream of the same views replaces."""
    run = orbit(still_life(), size)
    return lambda: [run().depth.size for _ in range(16)]


@case("core/batch of 16", size=SMALL)
def batch(size: Size) -> Run:
    """Sixteen views in one call."""
    renderer, scene, views = gb.Renderer(), still_life(), cameras(size, 16)
    return lambda: renderer.render_batch(scene, views)


target("core/all outputs", at_most={"core/color and depth": 3, "core/numpy fills all outputs": 2})
target("core/1024 lights", at_most={"core/64 lights": 2})
target("core/one box", ms=0.5)
target("core/batch of 16", at_most={"core/16 single renders": 1})
