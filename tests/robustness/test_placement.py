"""llvmpipe's threads are bound to CPUs only during a render, on an idle machine, and within the user's limits."""

import os
import subprocess
import textwrap
from pathlib import Path

import pytest

import gbuffer as gb
from robustness.support import run_python

CPUS = sorted(os.sched_getaffinity(0))[:2]
pytestmark = pytest.mark.skipif(len(CPUS) < 2, reason="needs two CPUs")

SET_UP = f"""
from pathlib import Path
os.sched_setaffinity(0, {CPUS})
renderer = gb.Renderer("cpu")

def set_load(runnable):
    Path(os.environ["LOAD_FILE"]).write_text(f"0.10 0.20 0.30 {{runnable}}/211 4321\\n")

def threads():
    # Ours and those that draw. Mesa's cache has others, which come and go and choose their own CPUs.
    names = {{int(task.name): (task / "comm").read_text() for task in Path("/proc/self/task").iterdir()}}
    return [thread for thread, name in names.items() if name.startswith(("llvmpipe-", "gbuffer"))]

def bound():
    return sorted(min(cpus) for cpus in map(os.sched_getaffinity, threads()) if len(cpus) == 1)

def bound_in_a_frame(renderer=renderer, **settings):
    seen = []
    renderer.render(small_scene(), CAMERA, commands=on_edit(lambda: seen.append(bound())), **settings)
    return seen[0]

set_load(1)
fingerprint(renderer)
"""
ONE_EACH = str(sorted(CPUS * 2))  # a rasteriser and a thread for kernels


@pytest.fixture
def run(tmp_path):
    if not any(device.is_software for device in gb.devices()):
        pytest.skip("needs llvmpipe")
    library = tmp_path / "fixed_load.so"
    subprocess.run(["cc", "-shared", "-fPIC", Path(__file__).with_name("fixed_load.c"), "-o", library], check=True)
    environment = {"LD_PRELOAD": f"{os.environ.get('LD_PRELOAD', '')} {library}", "LOAD_FILE": str(tmp_path / "load")}
    return lambda code, threads=2: run_python(
        SET_UP + textwrap.dedent(code), LP_NUM_THREADS=str(threads), **environment
    ).splitlines()


def test_threads_are_bound_in_a_frame_and_free_after_it_even_if_it_fails(run):
    printed = run("""
        print(bound_in_a_frame())
        print(bound())
        try:
            renderer.render(small_scene(), CAMERA, commands=on_edit(lambda: 1 / 0))
        except ZeroDivisionError:
            print(bound())
        print(bound_in_a_frame(gb.Renderer("cpu")))
    """)
    assert printed == [ONE_EACH, "[]", "[]", ONE_EACH]


def test_a_busy_machine_and_the_plain_path_are_left_to_the_scheduler(run):
    printed = run("""
        print(bound_in_a_frame(fast_paths=False))
        for runnable in 2, 11, 0:
            set_load(runnable)
            fingerprint(renderer)
            print(bound_in_a_frame())
        set_load(1)
        print(bound_in_a_frame())
    """)
    assert printed == ["[]"] * 4 + [ONE_EACH]


@pytest.mark.parametrize("threads", [0, 1, 3, 8])
def test_nothing_is_bound_unless_there_is_a_thread_for_each_cpu(run, threads):
    assert run("print(bound_in_a_frame())", threads) == ["[]"]


@pytest.mark.parametrize("when", ["confine()", "renderer.render(small_scene(), CAMERA, commands=on_edit(confine))"])
def test_a_limit_that_the_user_sets_holds(run, when):
    printed = run(f"""
        def confine():
            for thread in threads():
                os.sched_setaffinity(thread, [{CPUS[1]}])
        {when}
        print(bound_in_a_frame() == bound() == [{CPUS[1]}] * len(threads()))
    """)
    assert printed == ["True"]


def test_a_render_inside_another_leaves_its_binding_alone(run):
    printed = run("""
        inner = gb.Renderer("cpu")
        renderer.render(small_scene(), CAMERA, commands=on_edit(lambda: fingerprint(inner) and print(bound())))
        print(bound())
    """)
    assert printed == [ONE_EACH, "[]"]


def test_binding_changes_no_pixel(run):
    printed = run("""
        for runnable in 1, 5:
            set_load(runnable)
            fingerprint(renderer)
            print(fingerprint(renderer, varied_scene()))
    """)
    assert printed[0] == printed[1]
