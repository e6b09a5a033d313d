"""What holds for every screen-space effect."""

import pickle

import numpy as np
import pytest

import gbuffer as gb
from helpers import byte_difference, same_bits
from screen_scenes import mirror, shapes, shapes_camera

EVERYTHING = {"ssr": True, "ssao": True, "bloom": gb.Bloom(threshold=0.1), "antialias": "fxaa"}
OUTPUTS = ("color", "hdr", "reflection", "reflection_hit", "ambient_occlusion")


@pytest.mark.parametrize("pipeline", ["deferred", "forward"])
def test_bits_depend_neither_on_other_outputs_nor_on_earlier_frames(pipeline):
    scene, camera = shapes(gb.Material(roughness=0.2)), shapes_camera(width=96, height=64)
    together = gb.render(scene, camera, outputs=OUTPUTS, pipeline=pipeline, **EVERYTHING)
    other = gb.Camera.look_at((0, 3, 0.5), (0, 0, 0), width=96, height=64)
    for name in OUTPUTS:
        gb.render(scene, other, outputs=OUTPUTS, pipeline=pipeline, **EVERYTHING)
        alone = gb.render(scene, camera, outputs=(name,), pipeline=pipeline, **EVERYTHING)
        assert same_bits(alone[name], together[name]), name


def test_the_pipelines_agree():
    scene, camera = shapes(gb.Material(roughness=0.2)), shapes_camera(width=96, height=64)
    a, b = (gb.render(scene, camera, pipeline=pipeline, **EVERYTHING).color for pipeline in ("deferred", "forward"))
    assert (byte_difference(a, b).max(-1) <= 2).mean() > 0.995


def test_only_the_needed_passes_run():
    def passes(output):
        frame = gb.render(shapes(mirror()), shapes_camera(), outputs=(output,), profile=True, **EVERYTHING)
        return {step.name for step in frame.passes} & {"ssr", "ssao", "bloom", "fxaa", "lighting"}

    assert passes("depth") == set()
    assert passes("ambient_occlusion") == {"ssao"}
    assert passes("reflection_hit") == {"ssr"}


@pytest.mark.parametrize(("width", "height"), [(1, 1), (2, 67), (16384, 3), (403, 401)])
@pytest.mark.parametrize("is_empty", [False, True])
def test_any_size_and_an_empty_scene_give_values_in_range(width, height, is_empty):
    scene = gb.Scene() if is_empty else shapes(gb.Material(roughness=0.2))
    frame = gb.render(scene, shapes_camera(width=width, height=height), outputs=OUTPUTS, **EVERYTHING)
    assert np.all(np.isfinite(frame.hdr) & (frame.hdr >= 0))
    assert np.isfinite(frame.reflection).all()
    for share in (frame.reflection[..., 3], frame.ambient_occlusion):
        assert np.all((share >= 0) & (share <= 1))


@pytest.mark.parametrize(
    ("kind", "name", "value"),
    [
        (gb.SSR, "thickness", 0),
        (gb.SSR, "intensity", 2),
        (gb.SSR, "steps", 10**6),
        (gb.SSR, "max_distance", np.nan),
        (gb.SSAO, "radius", -1),
        (gb.SSAO, "slices", 0),
        (gb.Bloom, "radius", 8),
        (gb.Bloom, "threshold", -1),
    ],
)
def test_bad_options_are_refused_by_name(kind, name, value):
    with pytest.raises(ValueError, match=name):
        kind(**{name: value})


@pytest.mark.parametrize("options", [gb.SSR(thickness=0.25), gb.SSAO(radius=0.25), gb.Bloom(0.25, 3, 0.1)])
def test_options_survive_pickling(options):
    assert "=0.25" in repr(options)
    assert repr(pickle.loads(pickle.dumps(options))) == repr(options)
