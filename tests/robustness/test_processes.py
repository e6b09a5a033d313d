"""Importing, forking, pools and exit."""

import pytest

from robustness.support import SANITISED, fingerprint, run_python

FORK = """
        def in_a_child(function):
            sys.stdout.flush()
            if not (child := os.fork()):
                import signal
                signal.alarm(60)
                function()
                sys.exit()
            assert os.waitpid(child, 0)[1] == 0
"""


def test_importing_and_building_scenes_touch_no_driver():
    loaded = run_python("""
        import pickle
        scene = pickle.loads(pickle.dumps(small_scene().copy()))
        gb.unproject(np.ones((480, 640)), gb.Camera.framing(scene))
        print("libEGL" in open("/proc/self/maps").read())
        fingerprint()
        print("libEGL" in open("/proc/self/maps").read())
    """)
    assert loaded.split() == ["False", "True"]


@pytest.mark.parametrize("first", ["pass", "assert gb.devices()[0].version"])
def test_a_child_forked_before_the_first_render_works(first):
    printed = run_python(f"""{FORK}
        {first}
        in_a_child(lambda: print(fingerprint()))
        print(fingerprint())
    """)
    assert printed.split() == [fingerprint()] * 2


def test_a_child_forked_after_a_render_raises_advice_and_exits_cleanly():
    printed = run_python(f"""{FORK}
        renderer = gb.Renderer()
        before = fingerprint(renderer), fingerprint()

        def attempt():
            for call in lambda: fingerprint(renderer), fingerprint, gb.Renderer, gb.devices:
                try:
                    call()
                except gb.DeviceError as error:
                    print('"spawn"' in str(error))
            renderer.close()

        in_a_child(attempt)
        print(before == (fingerprint(renderer), fingerprint()))
    """)
    assert printed.split() == ["True"] * 5


@pytest.mark.parametrize("method", ["spawn", "forkserver"])
def test_pools_work_after_a_render(method):
    printed = run_python(f"""
        import multiprocessing
        from concurrent.futures import ProcessPoolExecutor
        expected = gb.render(small_scene(), CAMERA).color
        with ProcessPoolExecutor(2, multiprocessing.get_context({method!r})) as pool:
            frames = list(pool.map(gb.render, [small_scene()] * 3, [CAMERA] * 3))
        print([np.array_equal(frame.color, expected) for frame in frames])
    """)
    assert printed == "[True, True, True]"


def test_a_script_that_closes_nothing_exits_quietly():
    printed = run_python("""
        import atexit
        kept, cycle = gb.Renderer(), gb.Renderer()
        cycle.itself = cycle
        stream = cycle.render_stream(small_scene(), [CAMERA] * 2)
        next(stream)
        atexit.register(lambda: print(fingerprint(kept)))
        print(fingerprint())
    """)
    assert printed.split() == [fingerprint()] * 2


@pytest.mark.parametrize(
    "work",
    [
        "gb.render(scene, gb.Camera.framing(scene, width=1024, height=1024))",
        "setattr(material, 'surface', 'void surface(inout Surface s) { s.color.r = %r; }' % np.random.rand())",
        "gb.Renderer().render(scene, CAMERA)",
        "for _ in range(99): gb.Renderer().close()",
        pytest.param(
            "gb.render(scene, CAMERA, commands=on_edit(lambda: time.sleep(0.01)))",
            marks=pytest.mark.skipif(SANITISED, reason="Python ends daemon threads in a way that upsets the sanitiser"),
        ),
    ],
    ids=["drawing", "compiling", "opening", "closing", "editing"],
)
def test_exit_under_a_busy_daemon_thread_is_quiet(work):
    printed = run_python(f"""
        import threading, time
        scene = small_scene()
        material = scene.nodes[1].material

        def forever():
            while True:
                {work}
                gb.render(scene, CAMERA)

        fingerprint()
        thread = threading.Thread(target=forever, daemon=True)
        thread.start()
        time.sleep(0.15)
        print(thread.is_alive())
    """)
    assert printed == "True"
