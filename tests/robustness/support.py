"""A small scene that uses most kinds of device object, and a way to run code in a fresh interpreter."""

import hashlib
import os
import subprocess
import sys
import textwrap

import numpy as np

import gbuffer as gb

CAMERA = gb.Camera.look_at((1, 1.5, 2), (0, 0, 0), width=48, height=32)
SANITISED = "asan" in os.environ.get("LD_PRELOAD", "")
PRELUDE = "import os, sys\nimport numpy as np\nimport gbuffer as gb\nfrom robustness.support import *\n"


def small_scene(seed=0):
    scene = gb.Scene(ambient=0.1)
    scene.add(gb.shapes.plane(3), gb.Material(color_texture=np.random.default_rng(seed).random((4, 4, 3))))
    scene.add(gb.shapes.sphere(segments=12))
    scene.add(gb.DirectionalLight(direction=(-1, -2, 0), shadows=True, shadow_resolution=64))
    return scene


def fingerprint(renderer=gb, scene=None):
    """A hash of a frame that is not blank."""
    frame = renderer.render(scene or small_scene(), CAMERA, ("hdr", "depth", "object_id"))
    assert frame.hdr.max() > 0.1 and frame.depth.max() > 0
    return hashlib.sha256(b"".join(array.tobytes() for array in frame.values())).hexdigest()


def varied_scene():
    """With every kind of geometry."""
    scene, random = small_scene(), np.random.default_rng(0)
    scene.add(gb.Points(random.random((3000, 3))))
    scene.add(gb.Spheres(random.random((3000, 3)) - 1, 0.02))
    scene.add(gb.Lines([np.eye(3)[:2]]), gb.Material(alpha=0.5))
    scene.add(gb.shapes.torus(segments=128))
    scene.add(gb.SDF("float sdf(vec3 p) { return length(p - 0.3) - 0.2; }"))
    return scene


def varied_frames(renderer):
    scene = varied_scene()
    forward = renderer.render(scene, CAMERA, pipeline="forward")
    return [forward, renderer.render(scene, CAMERA, "all", bloom=gb.Bloom(threshold=0.1))]


def on_edit(function):
    commands = gb.CommandBuffer("after_gbuffer")
    commands.edit(lambda albedo: function(), "albedo")
    return commands


def run_python(code, *, timeout=120, **environment):
    """What the code prints. It must exit with 0, and write nothing to stderr."""
    done = subprocess.run(
        [sys.executable, "-W", "ignore:This process:DeprecationWarning", "-c", PRELUDE + textwrap.dedent(code)],
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path), **environment},
        capture_output=True,
        text=True,
        timeout=timeout,
    )
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return done.stdout.strip()
