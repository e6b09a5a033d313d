"""Renderers, threads and edits do not get in one another's way."""

import gc
import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import gbuffer as gb
from helpers import place
from robustness.support import CAMERA, fingerprint, on_edit, run_python, small_scene


def in_a_thread(function, *arguments):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result(timeout=60)


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_closing_or_collecting_a_renderer_leaves_the_others_alone(order):
    scene = small_scene()
    expected = fingerprint(gb, scene)
    alive = {0: gb.Renderer(), 1: in_a_thread(gb.Renderer), 2: gb.Renderer()}
    endings = [lambda: alive.pop(0).close(), lambda: in_a_thread(alive.pop(1).close), lambda: alive.pop(2)]
    for index in order:
        assert {fingerprint(renderer, scene) for renderer in alive.values()} == {expected}
        in_a_thread(endings[index])
        gc.collect()
    assert fingerprint(gb, scene) == expected


def test_a_closed_renderer_raises_and_its_frames_live_on():
    with gb.Renderer() as renderer:
        frame = renderer.render(small_scene(), CAMERA)
    renderer.close()
    for call in lambda: fingerprint(renderer), lambda: renderer.blur(frame.color, 1):
        with pytest.raises(gb.Error, match="closed; make a new"):
            call()
    assert np.array_equal(frame.color, gb.render(small_scene(), CAMERA).color)


@pytest.mark.parametrize("shared", [False, True])
def test_four_threads_at_once_match_serial_output(shared):
    scenes = [small_scene(seed) for seed in range(4)]
    serial = [{fingerprint(gb, scene)} for scene in scenes]

    def work(scene):
        renderer = gb if shared else gb.Renderer()
        return {fingerprint(renderer, scene) for _ in range(25)}

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, scenes)) == serial


def test_closing_under_a_rendering_thread_ends_it_with_an_error():
    renderer, started, expected = gb.Renderer(), threading.Event(), fingerprint()

    def work():
        while fingerprint(renderer) == expected:
            started.set()

    with ThreadPoolExecutor(1) as pool:
        working = pool.submit(work)
        assert started.wait(60)
        renderer.close()
        with pytest.raises(gb.Error, match="closed"):
            working.result(timeout=60)


def test_other_threads_run_during_a_render():
    # With so long a switch interval, the main thread runs only when the other one lets go of the GIL.
    seen = run_python("""
        import threading
        scene, camera = small_scene(), gb.Camera.look_at((1, 1, 1), (0, 0, 0), width=1024, height=1024)
        gb.render(scene, CAMERA)
        thread = threading.Thread(target=gb.render, args=(scene, camera))
        sys.setswitchinterval(1000)
        thread.start()
        print(sys._current_frames()[thread.ident].f_code.co_name)
        thread.join()
    """)
    assert seen == "render_some"


def test_each_render_sees_one_whole_state_of_a_scene_that_another_thread_edits():
    scene, done = small_scene(), threading.Event()
    ball = scene.nodes[1]
    states = [(gb.shapes.box(), place((0, 0.3, 0))), (gb.shapes.torus(), place((0.5, 0, 0)))]

    def become(mesh, transform):
        ball.update(geometry=gb.Mesh(mesh.vertices, mesh.faces), transform=transform)

    def edit():
        while not done.wait(1e-4):
            become(*states[np.random.randint(2)])
            scene.remove(scene.add(None))

    allowed = {become(*state) or fingerprint(gb, scene) for state in states}
    with ThreadPoolExecutor(1) as pool:
        editing = pool.submit(edit)
        try:
            seen = {fingerprint(gb, scene) for _ in range(150)}
        finally:
            done.set()
        editing.result()
    assert seen == allowed


def test_a_scene_emptied_in_mid_frame_changes_only_the_next_one():
    scene = small_scene()

    def empty():
        scene.remove(*scene.nodes, *scene.lights)
        gc.collect()
        assert not gb.render(scene, CAMERA).depth.any()

    expected = gb.render(scene, CAMERA, commands=on_edit(lambda: None)).color
    assert np.array_equal(gb.render(scene, CAMERA, commands=on_edit(empty)).color, expected)


@pytest.mark.parametrize("misuse", [fingerprint, gb.Renderer.close])
def test_entering_or_closing_a_renderer_in_mid_frame_raises(misuse):
    with gb.Renderer() as renderer:
        with pytest.raises(gb.Error, match="middle of a frame"):
            renderer.render(small_scene(), CAMERA, commands=on_edit(lambda: misuse(renderer)))
        assert fingerprint(renderer) == fingerprint()


def test_ctrl_c_ends_a_batch_at_the_next_view_and_the_renderer_works_on():
    printed = run_python("""
        import signal, threading, time
        signal.signal(signal.SIGINT, signal.default_int_handler)
        before, depths, drawn = fingerprint(), np.zeros((20000, 32, 48), np.float32), []

        def interrupt():
            while not depths[3].any():
                time.sleep(0.001)
            os.kill(os.getpid(), signal.SIGINT)

        threading.Thread(target=interrupt).start()
        try:
            gb.render_batch(small_scene(), [CAMERA] * len(depths), ("color", "depth"), out={"depth": depths})
        except KeyboardInterrupt:
            print(depths.any(axis=(1, 2)).sum(), fingerprint() == before)
    """)
    views, works = printed.split()
    assert int(views) < 1000 and works == "True"


def test_ctrl_c_ends_a_long_view_and_the_renderer_works_on():
    printed = run_python("""
        import signal, threading
        signal.signal(signal.SIGINT, signal.default_int_handler)
        before, color = fingerprint(), np.zeros((1, 2000, 2000, 3), np.uint8)
        camera = gb.Camera.framing(small_scene(), width=2000, height=2000)
        try:
            threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
            gb.render_batch(small_scene(), [camera], "color", out={"color": color}, antialias=256, ssao=True)
        except KeyboardInterrupt:
            print(color.any(), fingerprint() == before)
    """)
    assert printed == "False True"


def test_a_handler_of_the_users_own_waits_for_the_view_and_may_close_the_renderer():
    printed = run_python("""
        import signal, threading
        renderer, scene = gb.Renderer(), small_scene()
        camera = gb.Camera.framing(scene, width=1000, height=1000)
        signal.signal(signal.SIGINT, lambda *_: print(renderer.close()))
        threading.Timer(0.15, os.kill, (os.getpid(), signal.SIGINT)).start()
        print(renderer.render(scene, camera, antialias=16).color.any())
    """)
    assert sorted(printed.split()) == ["None", "True"]
