"""The frame debugger."""

import numpy as np
import pytest

import gbuffer as gb
from commands.stage import CAMERA, plain_unpacked, stage
from helpers import place, quad, same_bits


@pytest.mark.parametrize("pipeline", ["deferred", "forward"])
def test_each_step_has_the_buffers_as_they_stood_after_it(pipeline):
    scene = stage(shadows=True)
    opaque = gb.render(scene, CAMERA, "hdr", pipeline=pipeline, fast_paths=False).hdr
    scene.add(quad(0.5), gb.Material(alpha=0.25), place((0, 0.5, 1.5)))
    capture, frame = gb.capture(scene, CAMERA, pipeline=pipeline), gb.render(scene, CAMERA, "all", pipeline=pipeline)
    assert "hdr" not in capture["gbuffer"].buffers and "normal" in capture["gbuffer"].changed
    np.testing.assert_allclose(
        capture["lighting" if pipeline == "deferred" else "opaque"].buffers.hdr, opaque, atol=1e-5
    )
    assert "hdr" in capture["transparent"].changed and "depth" not in capture["transparent"].changed
    assert all(step.milliseconds >= 0 for step in capture) and set(capture[-1].buffers) == set(frame)
    for name in frame:
        assert same_bits(capture[-1].buffers[name], frame[name]) and same_bits(capture.frame[name], frame[name]), name


def test_commands_are_steps_and_their_functions_run_once():
    calls = []

    def darken(albedo):
        calls.append(1)
        albedo *= 0.5

    cmd = gb.CommandBuffer("after_gbuffer")
    cmd.blit("albedo", "saved", scale=0.5)
    cmd.edit(darken, "albedo")
    capture = gb.capture(stage(), CAMERA, commands=cmd)
    albedo = plain_unpacked("albedo").albedo
    assert calls == [1]
    assert capture["after_gbuffer: blit saved"].changed == ("saved",)
    assert same_bits(capture["after_gbuffer: blit saved"].buffers.albedo, albedo)
    assert same_bits(capture["after_gbuffer: edit albedo"].buffers.albedo, albedo / 2)
    page = capture._repr_html_()
    assert page.count("<details") == len(capture) == len(repr(capture).splitlines())
    assert page.count("<img") == sum(len(step.changed) for step in capture)
    with pytest.raises(KeyError, match="'lighting'"):
        capture["lightning"]


def test_flow_is_only_in_the_finished_frame():
    capture = gb.capture(stage(), CAMERA, flow_to=CAMERA)
    assert "flow" in capture.frame and "flow" not in capture[-1].buffers
