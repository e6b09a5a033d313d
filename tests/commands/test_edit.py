"""Python functions that change buffers in the middle of a frame."""

import numpy as np
import pytest

import gbuffer as gb
from commands.stage import CAMERA, plain, plain_unpacked, render, stage
from helpers import byte_difference, same_bits


def edited(event, *arguments, **options):
    cmd = gb.CommandBuffer(event)
    cmd.edit(*arguments, **options)
    return cmd


@pytest.mark.parametrize("gbuffer_format", ["precise", "unity"])
def test_editing_albedo_equals_changing_the_material(gbuffer_format):
    def repaint(albedo, object_id):
        albedo[object_id == 2] = (0.1, 0.7, 0.2)

    frame = render(edited("after_gbuffer", repaint, ("albedo", "object_id")), gbuffer_format=gbuffer_format)
    expected = gb.render(stage(ball=(0.1, 0.7, 0.2)), CAMERA, gbuffer_format=gbuffer_format)
    assert byte_difference(frame.color, expected.color).max() <= 1


def test_every_edit_shows_in_its_output_and_nowhere_else():
    values = {"albedo": 0.25, "occlusion": 0.5, "specular": 0.75, "roughness": 0.125, "emission": 3.0, "depth": 2.5}
    values |= {"normal": (0, 0, 1), "stencil": 133, "object_id": 2**31 - 1, "hdr": 7.0, "alpha": 0.5}
    before = plain_unpacked(list(values))
    ball = before.object_id == 2

    def change(**arrays):
        for name, array in arrays.items():
            assert same_bits(array, before[name])
            array[ball] = values[name]

    frame = render(edited("after_opaque", change, values), list(values))
    for name, value in values.items():
        np.testing.assert_allclose(
            frame[name][ball], np.broadcast_to(value, frame[name][ball].shape), rtol=1e-6 * (name == "depth")
        )
        assert same_bits(frame[name][~ball], before[name][~ball]), name


def test_zero_depth_empties_a_pixel():
    def erase(depth, position):
        assert not position.flags.writeable
        depth[position[..., 1] > 0.01] = 0

    frame = render(edited("after_gbuffer", erase, "depth", inputs="position"), ("hdr", "position"))
    assert np.nanmax(frame.position[..., 1]) <= 0.01
    np.testing.assert_allclose(frame.hdr[np.isnan(frame.position[..., 0])] - (0.1, 0.2, 0.3), 0, atol=1e-7)


def test_textures_are_edited_and_module_functions_work_inside():
    def soften(small):
        small[:] = gb.blur(small, 2.0)

    cmd = gb.CommandBuffer("after_opaque")
    cmd.blit("hdr", "small", scale=0.5)
    cmd.blit("small", "sharp", scale=0.5)
    cmd.edit(soften, "small")
    frame = render(cmd, ("small", "sharp"))
    assert same_bits(frame.small, gb.blur(frame.sharp, 2.0))


def test_an_exception_reaches_the_caller_and_leaves_the_renderer_usable():
    before = plain("hdr").hdr
    with pytest.raises(ZeroDivisionError):
        render(edited("before_lighting", lambda albedo, normal: 1 / 0))
    assert same_bits(plain("hdr").hdr, before)


def test_entering_the_busy_renderer_raises():
    with gb.Renderer() as renderer:
        cmd = edited("after_gbuffer", lambda depth: renderer.render(stage(), CAMERA), "depth")
        with pytest.raises(gb.Error, match="middle of a frame"):
            renderer.render(stage(), CAMERA, "depth", commands=cmd)
        assert renderer.render(stage(), CAMERA, "depth").depth.any()
