"""Memory, threads and file descriptors stay flat. `--soak` runs the long forms."""

import ctypes
import gc
import itertools
import os

import numpy as np
import pytest

import gbuffer as gb
from robustness.support import CAMERA, SANITISED, fingerprint, on_edit, run_python, small_scene

pytestmark = pytest.mark.skipif(SANITISED, reason="the sanitiser replaces the allocator")
MEGABYTE = 1 << 20
# llvmpipe keeps about this much of each distinct shader until its context ends, in a bare OpenGL program too.
DRIVER_BYTES_PER_SHADER = 500


class HeapFacts(ctypes.Structure):
    _fields_ = [(name, ctypes.c_size_t) for name in ("a", "b", "c", "d", "mapped", "e", "f", "used", "g", "h")]


def usage():
    """Bytes in use on the heap, resident bytes, threads and descriptors."""
    gc.collect()
    libc = ctypes.CDLL(None)
    libc.malloc_trim(0)
    libc.mallinfo2.restype = HeapFacts
    heap = libc.mallinfo2()
    with open("/proc/self/statm") as file:
        _, pages, of_files, *_ = map(int, file.read().split())  # the system drops and reloads libraries' pages at will
    resident = (pages - of_files) * os.sysconf("SC_PAGE_SIZE")
    counts = [len(os.listdir(f"/proc/self/{folder}")) for folder in ("task", "fd")]
    return np.array([heap.used + heap.mapped, resident, *counts])


# Each of these does one round between yields.


def frames():
    scene = small_scene()
    first = fingerprint(gb, scene)
    while True:
        yield
        assert fingerprint(gb, scene) == first


def renderers():
    for index in itertools.count():
        renderer = gb.Renderer()
        fingerprint(renderer)
        if index % 2:
            renderer.close()
        del renderer
        yield


def meshes():
    scene, ball = small_scene(), gb.shapes.sphere(segments=24)
    while True:
        mesh = gb.Mesh(ball.vertices, ball.faces, normals="smooth", uvs=ball.uvs)
        node = scene.add(mesh, gb.Material(color_texture=np.ones((32, 32, 3))))
        gb.render(scene, CAMERA)
        scene.remove(node)
        yield


def sizes():
    scene = small_scene()
    for index in itertools.count():
        gb.render(scene, gb.Camera.framing(scene, width=16 + index % 50, height=16 + index % 25), ssr=True)
        yield


def shaders():
    for index in itertools.count():
        gb.shadertoy(f"void mainImage(out vec4 c, vec2 p) {{ c = p.xyxy * {index}.5; }}", width=4, height=4)
        yield


def failures():
    scene, broken = small_scene(), small_scene()
    broken.nodes[1].material.surface = "void surface(inout Surface s) { oops; }"
    while True:
        with pytest.raises(gb.ShaderError):
            gb.render(broken, CAMERA)
        with pytest.raises(ZeroDivisionError):
            gb.render(scene, CAMERA, commands=on_edit(lambda: 1 / 0))
        with pytest.raises(ValueError, match="faces"):
            gb.Mesh(np.zeros((1000, 3)), [(0, 1, 1000)])
        yield


def hoarding():
    kept = []
    while True:
        kept.append(gb.Texture(np.ones((32, 32))))
        yield


def measure(name, warm_up, rounds):
    steps = globals()[name]()
    readings = []
    for count in warm_up, rounds:
        for _ in range(count):
            next(steps)
        readings.append(usage())
    print(*(readings[1] - readings[0]))


def growth(name, warm_up, rounds):
    """In a process of its own, so that no other test's garbage is counted."""
    code = f"from robustness.test_leaks import measure; measure({name!r}, {warm_up}, {rounds})"
    # A shader that an earlier run left in Mesa's disk cache leaves other holes in the heap than one that is compiled.
    environment = {"MESA_SHADER_CACHE_DISABLE": "true"} if name == "shaders" else {}
    return [int(word) for word in run_python(code, timeout=3600, **environment).split()]


@pytest.mark.parametrize(
    ("name", "short", "long"),  # each is the rounds of warm-up, and the rounds measured
    [
        ("frames", (50, 2000), (50, 200_000)),
        ("renderers", (4, 10), (4, 500)),
        ("meshes", (50, 300), (2000, 5000)),  # the heap takes one step of 1 MB before round 2,000
        ("sizes", (50, 50), (50, 3000)),
        ("shaders", (200, 30), (2000, 2000)),  # the cache of programs fills, and then malloc's holes settle
        ("failures", (20, 100), (20, 2000)),
    ],
)
def test_nothing_grows(soak, name, short, long):
    warm_up, rounds = long if soak else short
    heap, resident, threads, descriptors = growth(name, warm_up, rounds)
    print(f"{name}: heap {heap:+,} B, resident {resident:+,} B, threads {threads:+}, descriptors {descriptors:+}")
    drivers_share = rounds * DRIVER_BYTES_PER_SHADER * (name == "shaders")
    assert heap - drivers_share < MEGABYTE and resident < 8 * MEGABYTE and (threads, descriptors) == (0, 0)


def test_the_measurement_notices_a_leak():
    assert growth("hoarding", 5, 100)[0] > MEGABYTE
