"""What we hand the driver also passes the reference compiler, which is stricter than Mesa's."""

import shutil
import subprocess

import pytest

from robustness.support import run_python

STAGES = {"VS": "vert", "GS": "geom", "FS": "frag", "CS": "comp"}


@pytest.mark.skipif(not shutil.which("glslangValidator"), reason="glslang-tools is not installed")
def test_every_kind_of_geometry_and_pass_passes_glslang(tmp_path):
    run_python(
        """
        scene = small_scene()
        scene.environment = gb.Environment(np.ones((4, 8, 3)))
        scene.add(gb.PointLight(position=(0, 1, 0), range=3))
        scene.add(gb.Spheres(np.eye(3), 0.2))
        scene.add(gb.Points(np.eye(3) / 2))
        scene.add(gb.Lines([np.eye(3)[:2]]), gb.Material(alpha=0.5))
        scene.add(gb.SDF("float sdf(vec3 p) { return length(p) - 0.4; }"))
        gb.render(scene, CAMERA, ("color", "barycentric"), ssr=True, ssao=True, bloom=True, antialias="fxaa")
        gb.render(scene, CAMERA, pipeline="forward")
        """,
        MESA_SHADER_DUMP_PATH=str(tmp_path),
    )
    sources = [path.rename(path.with_suffix("." + STAGES[path.name[:2]])) for path in list(tmp_path.glob("?S_*"))]
    if not sources:
        pytest.skip("this driver does not write its shaders out")
    done = subprocess.run(["glslangValidator", *sources], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
