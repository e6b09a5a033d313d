"""Finding a device, and what happens without one or when it fails."""

import pickle
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

import gbuffer as gb
from robustness.support import fingerprint, run_python, varied_frames

REFUSALS = """
    for call in gb.Renderer, fingerprint:
        try:
            call()
        except gb.DeviceError as error:
            print(error)
"""


@pytest.fixture
def only_software():
    if not all(device.is_software for device in gb.devices(include_failed=True)):
        pytest.skip("this machine has a GPU")


def test_devices_are_described_and_can_be_chosen():
    device = gb.devices()[0]
    with gb.Renderer(device) as renderer:
        assert renderer.device == device and device.name in repr(renderer)
    assert run_python("print(gb.devices())") == repr(gb.devices())


@pytest.mark.parametrize("wish", ["gpu", "cuda:0"])
def test_software_does_not_pass_for_a_gpu(only_software, wish):
    with pytest.raises(gb.DeviceError, match=r"software.*NVIDIA_DRIVER_CAPABILITIES"):
        gb.Renderer(wish)


@pytest.mark.parametrize("display", ["", ":12345"])
def test_the_display_variable_is_ignored(display):
    assert run_python("print(fingerprint())", DISPLAY=display) == fingerprint()


def test_a_runtime_folder_that_is_gone_does_no_harm(tmp_path):
    code, gone = "print(fingerprint(), os.environ['XDG_RUNTIME_DIR'])", str(tmp_path / "gone")
    assert run_python(code, XDG_RUNTIME_DIR=gone) == f"{fingerprint()} {gone}"


def test_no_libegl(tmp_path):
    (tmp_path / "libEGL.so.1").touch()
    printed = run_python(REFUSALS.replace("fingerprint", "fingerprint, gb.devices"), LD_LIBRARY_PATH=str(tmp_path))
    assert len(re.findall(r"could not load libEGL\.so\.1.*apt-get install libegl1", printed)) == 3


def test_only_libegl_is_needed(tmp_path):
    for name in "libGL.so", "libGL.so.1", "libOpenGL.so", "libOpenGL.so.0", "libEGL.so", "libGLX.so.0":
        (tmp_path / name).touch()
    assert run_python("print(fingerprint())", LD_LIBRARY_PATH=str(tmp_path)) == fingerprint()


def test_no_vendor_driver():
    printed = run_python(REFUSALS, __EGL_VENDOR_LIBRARY_FILENAMES="")
    assert len(re.findall(r"no vendor driver.*libegl-mesa0", printed)) == 2


def test_a_driver_below_opengl_4_5(only_software):
    printed = run_python(REFUSALS, GALLIUM_DRIVER="softpipe", EGL_LOG_LEVEL="fatal")
    if "did not start" in printed:
        pytest.skip("this Mesa was built without softpipe")
    assert len(re.findall(r"EGL device 0: its driver has no OpenGL 4\.5.*unset GALLIUM_DRIVER", printed)) == 2


@pytest.fixture(scope="module")
def faulty_egl(tmp_path_factory):
    """The environment that puts faulty_egl.c between us and the driver."""
    folder = tmp_path_factory.mktemp("egl")
    source = Path(__file__).with_name("faulty_egl.c")
    subprocess.run(["cc", "-shared", "-fPIC", source, "-o", folder / "libEGL.so.1", "-ldl"], check=True)
    fingerprint()
    real = re.search(r"/\S*/libEGL\.so\S*", Path("/proc/self/maps").read_text())[0]
    return {"LD_LIBRARY_PATH": str(folder), "REAL_EGL": real}


def test_a_broken_device_is_passed_over_and_cuda_numbers_are_cudas(faulty_egl):
    printed = run_python(
        """
        print([(d.cuda_index, d.problem is None) for d in gb.devices(include_failed=True)], len(gb.devices()))
        print([gb.Renderer(wish).device.index for wish in ("auto", "cuda:0", "cuda:1")])
        try:
            gb.Renderer("cuda:2")
        except gb.DeviceError as error:
            print("EGL device 0: its driver did not start" in str(error))
        """,
        **faulty_egl,
    )
    assert printed.splitlines() == ["[(2, False), (1, True), (0, True)] 2", "[1, 2, 1]", "True"]


def test_many_views_take_one_upload(faulty_egl):
    printed = run_python(
        """
        import ctypes
        uploaded = ctypes.c_ssize_t.in_dll(ctypes.CDLL("libEGL.so.1"), "uploaded_bytes")
        scene = small_scene()
        cameras = [gb.Camera.framing(scene, azimuth_degrees=30 * i, width=48, height=32) for i in range(12)]
        for views in cameras[:1], cameras:
            uploaded.value = 0
            gb.Renderer().render_batch(scene, views)
            print(uploaded.value)
        """,
        **faulty_egl,
    )
    one, many = map(int, printed.split())
    assert one == many > 0


def test_what_is_done_for_a_gpu_gives_the_same_frames(faulty_egl, tmp_path):
    """The driver is the same, but nothing is culled, splatted or read in bands on the CPU."""
    run_python(
        f"""
        import pickle
        with gb.Renderer("gpu") as renderer, open({str(tmp_path / "frames")!r}, "wb") as file:
            pickle.dump(varied_frames(renderer), file)
        """,
        **faulty_egl,
        GPU_NAME="A card",
    )
    for theirs, ours in zip(pickle.loads((tmp_path / "frames").read_bytes()), varied_frames(gb), strict=True):
        for name in ours:
            np.testing.assert_allclose(
                theirs[name] * 1.0, ours[name], 1e-4, 1 if name == "color" else 1e-4, err_msg=name
            )


@pytest.mark.parametrize(
    ("fault", "message", "recovers"),
    [
        ("reset", "DeviceError.*context is lost; make a new gb.Renderer", False),
        ("memory", "MemoryError.*out of memory.*smaller image", True),
        ("short_block", "DeviceError.*larger than the range bound to it", True),
        ("misaligned", "DeviceError.*debug output says", True),
    ],
)
def test_a_fault_raises_and_a_new_renderer_then_works(faulty_egl, fault, message, recovers):
    printed = run_python(
        f"""
        def attempt(renderer):
            try:
                print(fingerprint(renderer))
            except (gb.DeviceError, MemoryError) as error:
                print(repr(error))

        renderer = gb.Renderer()
        attempt(renderer), attempt(gb)
        os.environ["FAULT"] = {fault!r}
        attempt(renderer), attempt(gb)
        os.environ["FAULT"] = ""
        attempt(renderer), attempt(gb), attempt(gb.Renderer())
        """,
        **faulty_egl,
        GBUFFER_DEBUG="1",
    )
    good = fingerprint()
    expected = [good, good, message, message, good if recovers else message, good, good]
    assert re.fullmatch("\n".join(f"{line}.*" for line in expected), printed), printed


def test_a_failure_at_any_point_of_a_frame_leaves_nothing_wrong_behind(faulty_egl, soak):
    """Each attempt has new meshes, textures, shadow maps and probes to make."""
    printed = run_python(
        f"""
        import ctypes, itertools, pickle
        countdown = ctypes.c_int.in_dll(ctypes.CDLL("libEGL.so.1"), "checks_before_error")
        scene, commands = varied_scene(), gb.CommandBuffer("after_lighting")
        scene.environment = gb.Environment(np.ones((2, 4, 3)))
        scene.add(gb.ReflectionProbe(position=(0, 1, 0), bounds=[(-2, -2, -2), (2, 2, 2)], resolution=8))
        commands.blur("hdr", "hdr", 1)

        def draw(scene):
            frames = gb.render_batch(scene, [CAMERA] * 2, ("color", "normal", "uv"), ssr=True, ssao=True, bloom=True)
            frame = gb.render(scene, CAMERA, commands=commands, antialias=2)
            return [array.tobytes() for array in (*frames.arrays.values(), frame.color)]

        expected = draw(scene)
        for checks in itertools.count(0, {1 if soak else 13}):
            twin, countdown.value = pickle.loads(pickle.dumps(scene)), checks
            try:
                draw(twin)
                break
            except MemoryError:
                assert draw(twin) == expected, checks
        print(checks)
        """,
        timeout=3600 if soak else 300,
        **faulty_egl,
    )
    assert int(printed) > 50
