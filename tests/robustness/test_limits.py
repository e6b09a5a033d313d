"""Past a limit comes a refusal that allocates next to nothing; below it, things work."""

import numpy as np
import pytest

import gbuffer as gb
from helpers import quad
from robustness.support import CAMERA, SANITISED, fingerprint, run_python

CAPPED = """
        import itertools, resource
        fingerprint()
        size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (size + (256 << 20), resource.getrlimit(resource.RLIMIT_AS)[1]))

        def attempt(call):
            try:
                call()
            except (ValueError, MemoryError) as error:
                print(f"{type(error).__name__}: {error}")
"""
under_a_cap = pytest.mark.skipif(SANITISED, reason="the sanitiser needs all of the address space")

REFUSALS = {
    "gb.Camera.framing(small_scene(), width=100000)": "width must be between 1 and 16384",
    "gb.Camera.framing(small_scene(), width=16000, height=16000)": "limit of 100000000 pixels",
    "gb.Mesh(np.eye(3), np.broadcast_to((0, 1, 2), (10**8 + 1, 3)))": "limit of 100,000,000 rows",
    "gb.Points(np.broadcast_to(0.0, (10**10, 3)))": "limit of 100,000,000 rows",
    "gb.Texture(np.broadcast_to(np.uint16(0), (20000, 20000, 3)))": "1 to 16384 pixels",
    "gb.shapes.sphere(segments=10**6)": "between 3 and 4096",
    "gb.render_batch(small_scene(), itertools.repeat(CAMERA))": "limit of 100000 views",
    "gb.render_batch(small_scene(), [gb.Camera.framing(small_scene())] * 10000)": "limit of 8 GiB",
    "gb.render(small_scene(), CAMERA, antialias=10**6)": "between 1 and 256",
}


@under_a_cap
def test_refusals_fit_under_a_memory_cap():
    lines = run_python(CAPPED + "".join(f"        attempt(lambda: {call})\n" for call in REFUSALS)).splitlines()
    for line, message in zip(lines, REFUSALS.values(), strict=True):
        assert line.startswith("ValueError") and message in line


@under_a_cap
def test_running_out_of_memory_raises_and_the_renderer_works_on():
    printed = run_python(f"""{CAPPED}
        attempt(lambda: gb.render(small_scene(), gb.Camera.framing(small_scene(), width=6000, height=6000), "color"))
        attempt(lambda: gb.Points(np.zeros((15_000_000, 3), np.uint8)))
        print(fingerprint())
    """)
    assert [line.split(":")[0] for line in printed.splitlines()] == ["MemoryError", "MemoryError", fingerprint()]


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda: gb.PointLight(position=(0, 0, 1)), 32768),
        (lambda: gb.ReflectionProbe(position=(0, 0, 0), bounds=[(-1, -1, -1), (1, 1, 1)]), 8),
    ],
)
def test_a_scene_takes_so_many_fixtures_and_no_more(make, limit):
    scene = gb.Scene()
    for _ in range(limit):
        scene.add(make())
    with pytest.raises(ValueError, match=f"the limit is {limit}"):
        scene.add(make())
    assert len(scene.lights + scene.probes) == limit


@pytest.mark.parametrize("pipeline", ["deferred", "forward"])
def test_the_most_lights_all_count(pipeline):
    def lit_by(count):
        scene, light = gb.Scene(), gb.PointLight(position=(0, 0, 1), intensity=1 / count, range=9)
        scene.add(quad())
        for _ in range(count):
            scene.add(light)
        camera = gb.Camera.look_at((0, 0, 1), (0, 0, 0), width=4, height=4)
        return gb.render(scene, camera, "hdr", pipeline=pipeline).hdr

    assert lit_by(32768) == pytest.approx(lit_by(1), rel=2e-3)


def test_too_many_shadowed_lights():
    scene = gb.Scene()
    for _ in range(17):
        scene.add(gb.PointLight(position=(0, 0, 1), shadows=True))
    with pytest.raises(ValueError, match="17 lights have shadows=True, past the limit of 16"):
        gb.render(scene, CAMERA)


def head_on(width, height):
    return gb.Camera.orthographic((0, 2, 0), (0, 0, 0), (0, 0, -1), view_height=1, width=width, height=height)


def test_large_frames(soak):
    scene = gb.Scene(ambient=0.5)
    floor = scene.add(gb.shapes.plane(2))
    expected = gb.render(scene, head_on(4, 4)).color[0, 0]
    for width, height in [(16384, 4), (4, 16384)] + [(8192, 8192)] * soak:
        floor.transform = np.diag([width / height, 1, 1, 1])
        with gb.Renderer() as renderer:
            frame = renderer.render(scene, head_on(width, height))
        assert (frame.color == expected).all() and np.abs(frame.depth - 2).max() < 1e-5


def test_large_meshes(soak):
    cells = 3163 if soak else 400  # 20 million triangles in the long form
    scene = gb.Scene()
    scene.add(gb.shapes.plane(segments=cells))
    with gb.Renderer() as renderer:
        frame = renderer.render(scene, head_on(250, 250), ("color", "depth", "triangle_id"))
    under_pixel = (np.mgrid[:250, :250] + 0.5) / 250 * cells - 0.5
    assert np.abs(np.divmod(frame.triangle_id // 2, cells) - under_pixel).max() < 0.6
    assert np.abs(frame.depth - 2).max() < 1e-5
