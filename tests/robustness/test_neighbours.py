"""Other libraries' contexts, in the same process and thread."""

import importlib.util
import os
import shutil
import subprocess

import pytest

from robustness.support import fingerprint, run_python

MODERNGL = """
        import moderngl

        def theirs(context, byte):
            context.clear(byte / 255, 0, 0)
            assert context.fbo.read()[0] == byte and context.error == "GL_NO_ERROR"

        def open_theirs(**options):
            context = moderngl.create_context(standalone=True, **options)
            context.simple_framebuffer((4, 4)).use()
            return context
"""
INTERLEAVE = """
        for byte in 10, 20:
            with gb.Renderer() as renderer:
                print(fingerprint(renderer))
                theirs(context, byte)
            theirs(context, byte + 1)
            print(fingerprint())
        context.release()
        print(fingerprint())
"""


@pytest.mark.parametrize("first", ["pass", "fingerprint()"])
def test_moderngl_on_egl(first):
    pytest.importorskip("moderngl")
    printed = run_python(f"""{MODERNGL}
        {first}
        context = open_theirs(backend="egl", libgl="libGL.so.1", libegl="libEGL.so.1")
        {INTERLEAVE}""")
    assert printed.split() == [fingerprint()] * 5


@pytest.fixture
def x_display(monkeypatch):
    if not shutil.which("Xvfb"):
        pytest.skip("Xvfb is not installed")
    # GLX may load another version of Mesa than EGL does. It would resize the cache's index under the other tests.
    monkeypatch.setenv("MESA_SHADER_CACHE_DISABLE", "true")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "64x64x24"]
    plain = {name: value for name, value in os.environ.items() if name != "LD_PRELOAD"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, env=plain) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


def test_a_glx_context(x_display):
    pytest.importorskip("moderngl")
    printed = run_python(
        f"""{MODERNGL}
        context = open_theirs(libgl="libGL.so.1", libx11="libX11.so.6")
        {INTERLEAVE}""",
        DISPLAY=x_display,
    )
    assert printed.split() == [fingerprint()] * 5


def test_mujoco():
    if not importlib.util.find_spec("mujoco"):
        pytest.skip("MuJoCo is not installed")
    printed = run_python(
        """
        import mujoco
        model = mujoco.MjModel.from_xml_string("<mujoco><worldbody><geom size='1'/></worldbody></mujoco>")
        data = mujoco.MjData(model)
        mujoco.mj_forward(model, data)
        with mujoco.Renderer(model, 32, 32) as theirs:
            theirs.update_scene(data)
            before = theirs.render()
            print(fingerprint(gb.Renderer()), fingerprint())
            assert before.any() and np.array_equal(theirs.render(), before)
        print(fingerprint())
        """,
        MUJOCO_GL="egl",
    )
    assert printed.split() == [fingerprint()] * 3


def test_a_library_that_terminates_the_shared_display():
    printed = run_python("""
        from ctypes import CDLL, CFUNCTYPE, byref, c_int, c_void_p
        egl = CDLL("libEGL.so.1")
        egl.eglGetProcAddress.restype = egl.eglGetPlatformDisplay.restype = c_void_p
        query = CFUNCTYPE(c_int, c_int, c_void_p, c_void_p)(egl.eglGetProcAddress(b"eglQueryDevicesEXT"))
        renderer, devices = gb.Renderer(), (c_void_p * 64)()
        print(fingerprint(renderer))
        assert query(64, devices, byref(c_int()))
        display = egl.eglGetPlatformDisplay(0x313F, c_void_p(devices[renderer.device.index]), None)
        assert egl.eglTerminate(c_void_p(display))
        print(fingerprint(renderer), fingerprint(gb.Renderer()))
        renderer.close()
        print(fingerprint())
    """)
    assert printed.split() == [fingerprint()] * 4
