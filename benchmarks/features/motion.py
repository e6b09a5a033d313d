"""Scenes that change before every frame, beside the same ones at rest."""

import itertools
from collections.abc import Callable

import numpy as np

import gbuffer as gb
from benchmarks.description import translation
from benchmarks.features import Run, Size, case, target
from benchmarks.features.common import cameras, orbit, still_life


def _after(change: Callable[[float], object], render: Run) -> Run:
    steps = itertools.count()
    return lambda: (change(0.1 * np.sin(next(steps))), render())


def _crowd() -> gb.Scene:
    scene, ball, material = gb.Scene(), gb.shapes.sphere(0.05, segments=10), gb.Material()
    for place in np.random.default_rng(0).uniform((-2, 0, -2), (2, 2, 2), (2000, 3)):
        scene.add(ball, material, translation(tuple(place))).color = np.abs(place) / 2
    return scene


@case("motion/2,000 nodes at rest")
def crowd_at_rest(size: Size) -> Run:
    """Instances of one mesh and material, with their own ids and colours."""
    return orbit(_crowd(), size)


@case("motion/2,000 nodes, set_transforms")
def crowd_moving(size: Size) -> Run:
    """All of them from one array."""
    scene = _crowd()
    nodes, rest = scene.nodes, np.array([node.transform for node in scene.nodes])
    return _after(lambda shift: scene.set_transforms(nodes, translation((0, shift, 0)) @ rest), orbit(scene, size))


def _with_ring(ring: gb.Mesh) -> gb.Scene:
    scene = still_life()
    scene.nodes[2].geometry = ring
    return scene


def _fine_ring() -> gb.Mesh:
    return gb.shapes.torus(segments=320, tube_segments=160)


@case("motion/100,000 triangles at rest")
def ring_at_rest(size: Size) -> Run:
    """What the next two start from."""
    return orbit(_with_ring(_fine_ring()), size)


@case("motion/100,000 triangles, new vertices")
def new_vertices(size: Size) -> Run:
    """As a simulation gives them."""
    ring = _fine_ring()
    rest = ring.vertices
    return _after(lambda swell: ring.update(vertices=rest * (1 + swell)), orbit(_with_ring(ring), size))


@case("motion/100,000 triangles, skinned")
def skinned(size: Size) -> Run:
    """Two joints, one of which an animation moves."""
    ring = _fine_ring()
    share = (ring.vertices[:, :1] + 0.5).clip(0, 1)
    ring.update(joints=np.tile((0, 1), (len(share), 1)), joint_weights=np.hstack([share, 1 - share]))
    scene = _with_ring(ring)
    joints = [scene.add(None), scene.add(None)]
    joints[0].tracks = [gb.Track(animation="lift", path="translation", times=(0, 1), values=[(0, 0, 0), (0, 1, 0)])]
    scene.nodes[2].skin, scene.animation = gb.Skin(joints), "lift"
    steps = itertools.cycle(enumerate(cameras(size)))

    def run() -> object:
        step, camera = next(steps)
        return gb.render(scene, camera, time=step / 16)

    return run


target("motion/2,000 nodes, set_transforms", at_most={"motion/2,000 nodes at rest": 1.3})
