"""Shaders in Shadertoy's form."""

import numpy as np
import pytest

import gbuffer as gb
from commands.stage import plain, render
from helpers import same_bits


def toy(body, before=""):
    return f"{before}\nvoid mainImage(out vec4 fragColor, in vec2 fragCoord) {{ fragColor = {body}; }}"


def test_the_origin_is_at_the_bottom_left():
    image = gb.shadertoy(
        toy("vec4(fragCoord / iResolution.xy, iTime, dFdy(gl_FragCoord.y))"), width=8, height=4, time=2.5
    )
    assert image.shape == (4, 8, 4) and image.dtype == np.float32
    x, y = np.meshgrid((np.arange(8) + 0.5) / 8, (np.arange(4)[::-1] + 0.5) / 4)
    np.testing.assert_allclose(image, np.dstack([x, y, np.full_like(x, 2.5), np.ones_like(x)]), atol=1e-6)


def test_channels_come_out_upright_and_repeat():
    first, second = np.random.default_rng(1).normal(size=(2, 4, 8, 4)).astype(np.float32)
    body = "texture(iChannel0, fragCoord / iChannelResolution[0].xy + 1.0) + texelFetch(iChannel1, ivec2(fragCoord), 0)"
    image = gb.shadertoy(toy(body), width=8, height=4, channels=[first, second])
    np.testing.assert_allclose(image, first + second, atol=1e-6)


def test_names_that_are_free_on_the_site_are_free_here():
    before = """precision highp float;
    #define x 0.25
    struct Light { float buffer; }; struct Surface { float shared; };
    const float PI = 3.0, depth = 0.5; float saturate(float v) { return v; }"""
    body = "vec4(Light(x).buffer, Surface(PI).shared, saturate(depth), iMouse.w + float(iFrame) + iDate.w)"
    assert (gb.shadertoy(toy(body, before), width=2, height=2) == (0.25, 3, 0.5, 0)).all()


def test_the_same_form_is_a_pass_over_the_frames_buffers():
    body = "texelFetch(iChannel0, ivec2(fragCoord), 0)"
    body += " * (fragCoord.y < 10.0 ? texelFetch(iChannel1, ivec2(fragCoord), 0).x : 1.0)"
    cmd = gb.CommandBuffer("after_effects")
    cmd.blit(("hdr", "depth"), "hdr", gb.Shader(toy(body)))
    before = plain(("hdr", "depth"))
    before.hdr[-10:] *= before.depth[-10:, :, None]
    np.testing.assert_allclose(render(cmd, "hdr").hdr, before.hdr, rtol=1e-6)
    assert same_bits(render(cmd, "depth").depth, before.depth)


def test_mistakes_are_named():
    with pytest.raises(gb.ShaderError, match=r"line 2.*\n.*fragColor = oops"):
        gb.shadertoy(toy("oops"), width=2, height=2)
    with pytest.raises(TypeError, match=r"channels=\[image\]"):
        gb.shadertoy(toy("vec4(1)"), width=2, height=2, channels=np.ones((2, 2)))
