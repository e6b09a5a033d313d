"""A run carries on only from the same job, whichever process or release began it."""

import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest

import gbuffer as gb

STRIPES = "uniform float count; void surface(inout Surface s) { s.color *= step(0.5, fract(s.uv.x * count)); }"
TRIANGLE = [(-1, -1, 0), (1, -1, 0), (0, 1, 0)]


def shifted(x, y, z):
    return [[1, 0, 0, x], [0, 1, 0, y], [0, 0, 1, z]]


def job():
    """Most kinds of part, from numbers that are the same on every machine. The stored folders were begun with it."""
    scene = gb.Scene(background=(0, 0, 0.25), environment=np.full((2, 4, 3), 0.25, np.float32))
    bone = scene.add(None)
    mesh = gb.Mesh(
        TRIANGLE,
        [(0, 1, 2)],
        uvs=[(0, 1), (1, 1), (0.5, 0)],
        joints=[(0, 0, 0, 0)] * 3,
        joint_weights=[(1, 0, 0, 0)] * 3,
    )
    texture = np.arange(12, dtype=np.uint8).reshape(2, 2, 3) * 20
    sail = scene.add(mesh, gb.Material(color_texture=texture, surface=STRIPES, uniforms={"count": 4}))
    sail.skin = gb.Skin([bone])
    scene.add(gb.Spheres([(0, 0, 0.5)], 0.25), parent=bone)
    scene.add(gb.PointLight(position=(0, 1, 2), intensity=4))
    commands = gb.CommandBuffer("after_lighting")
    commands.blur("hdr", "hdr", 0.5)
    K = [[16, 0, 8], [0, 16, 6], [0, 0, 1]]
    return {
        "scene": scene,
        "cameras": [gb.Camera.from_pose(shifted(x, 0, 3), K=K, width=16, height=12) for x in (0, 0.5)],
        "outputs": ("color", "depth", "flow"),
        "only": [bone, sail],
        "commands": commands,
        "flow_to": (scene.copy(), gb.Camera.from_pose(shifted(1, 0, 3), K=K, width=16, height=12)),
        "ssao": gb.SSAO(radius=0.5),
        "exposure": 0.5,
    }


def interrupted(name, folder):
    """A stored run that stopped after its first view. Never write these again: they stand for users' folders."""
    return shutil.copytree(Path(__file__).parent / "interrupted" / name, folder / name)


def resume_and_check(folder):
    first = (folder / "00000/color.png").stat().st_ino
    kept, added = map(gb.load_frame, gb.render_dataset(folder=folder, resume=True, **job()))
    assert (folder / "00000/color.png").stat().st_ino == first and (folder / "transforms.json").exists()
    assert list(kept) == list(added) == ["color", "depth", "flow"]
    for frame, shift in ((kept, 1), (added, 0.5)):
        assert frame.depth[8, 7] == pytest.approx(3) and frame.flow[8, 7] == pytest.approx((-16 * shift / 3, 0))


@pytest.mark.filterwarnings("error")
def test_a_stored_run_resumes(tmp_path):
    resume_and_check(interrupted("with_contents", tmp_path))


def test_a_stored_run_without_digests_resumes_with_a_warning_and_gains_them(tmp_path):
    folder = interrupted("without_contents", tmp_path)
    with pytest.warns(UserWarning, match="only the scene's bounds and counts"):
        resume_and_check(folder)
    edited = job()
    edited["scene"].lights[0].intensity = 5
    with pytest.raises(ValueError, match="other lights"):
        gb.render_dataset(folder=folder, resume=True, **edited)


EDITS = [
    ("geometry", lambda scene, **_: scene.nodes[1].geometry.update(faces=[(0, 2, 1)])),
    ("materials", lambda scene, **_: scene.nodes[1].material.update(roughness=0.4)),
    ("materials", lambda scene, **_: scene.nodes[1].material.update(color_texture=np.zeros((2, 2, 3), np.uint8))),
    ("materials", lambda scene, **_: scene.nodes[1].material.uniforms.update(count=5)),
    ("materials", lambda scene, **_: scene.nodes[1].material.update(surface=STRIPES.replace("0.5", "0.6"))),
    ("nodes", lambda scene, **_: scene.nodes[2].update(id=9)),
    ("nodes", lambda scene, **_: scene.nodes[2].update(parent=scene.nodes[1])),
    ("nodes", lambda scene, **_: setattr(scene.nodes[1], "skin", gb.Skin([scene.nodes[2]]))),
    ("lights", lambda scene, **_: scene.lights[0].update(color=(1, 0, 0))),
    ("surroundings", lambda scene, **_: scene.update(environment=np.full((2, 4, 3), 0.5, np.float32))),
    ("surroundings", lambda scene, **_: scene.update(background=(0, 0, 0))),
    ("settings", lambda scene, only, **_: only.__setitem__(0, scene.nodes[2])),
    ("settings", lambda commands, **_: commands.blur("hdr", "hdr", 1)),
    ("settings", lambda flow_to, **_: flow_to[0].nodes[0].update(transform=shifted(1, 0, 0))),
]


@pytest.mark.parametrize(("cause", "edit"), EDITS)
def test_an_edit_that_keeps_the_bounds_and_counts_is_refused(tmp_path, cause, edit):
    folder, edited = interrupted("with_contents", tmp_path), job()
    edit(**edited)
    with pytest.raises(ValueError, match=f"cannot resume.*other {cause}"):
        gb.render_dataset(folder=folder, resume=True, **edited)
    assert not (folder / "00001").exists()


def test_names_and_pickling_are_no_edits(tmp_path):
    same = pickle.loads(pickle.dumps(job()))
    same["scene"].nodes[0].name = "bone"
    same["only"] = reversed(same["only"])  # an iterator, too, which must serve every view
    views = gb.render_dataset(folder=interrupted("with_contents", tmp_path), resume=True, **same)
    assert gb.load_frame(views[1]).depth.any()
