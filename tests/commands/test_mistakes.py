"""Each mistake in a command gets a message that names it, and the renderer works afterwards."""

import pytest

import gbuffer as gb
from commands.stage import CAMERA, plain, render, stage
from helpers import quad, same_bits

WHITE = "out vec4 color; void main() { color = vec4(1); }"


def sampling(declaration, name):
    return gb.Shader(f"uniform {declaration} {name}; out vec4 o; void main() {{ o = vec4(texture({name}, gb_uv)); }}")


MISTAKES = [
    ("after_gbuffer", lambda c: c.edit(print, "position"), ValueError, "'position', which is derived from 'depth'"),
    ("after_effects", lambda c: c.blit("hdr", "color"), ValueError, "derived from 'hdr'"),
    ("after_effects", lambda c: c.blit("color", "t"), ValueError, "use 'hdr'"),
    ("after_gbuffer", lambda c: c.blit("hdr", "t"), ValueError, "'hdr' does not exist yet.*after_lighting"),
    ("after_gbuffer", lambda c: c.blit("albedo", "hdr"), ValueError, "'hdr' does not exist yet at after_gbuffer"),
    ("after_opaque", lambda c: c.blit("hrd", "t"), ValueError, "'hrd' is neither an output nor a texture"),
    ("after_opaque", lambda c: c.edit(print, "albdo"), ValueError, "'albdo' is neither"),
    ("after_opaque", lambda c: (c.blit("b", "a"), c.blit("hdr", "b")), ValueError, "must come earlier"),
    ("after_opaque", lambda c: c.blit("reflection", "t"), ValueError, "needs ssr=True"),
    ("after_opaque", lambda c: c.blit("hdr", "my texture"), ValueError, "GLSL identifier"),
    ("after_opaque", lambda c: c.blit("hdr", "t", scale=0), ValueError, "scale must be more than 0"),
    ("after_opaque", lambda c: c.blit("hdr", "hdr", scale=0.5), ValueError, "needs a new name"),
    ("after_opaque", lambda c: c.blit("hdr", ("a", "b")), ValueError, "one source and one destination"),
    ("after_opaque", lambda c: c.blit("hdr", "t", WHITE), TypeError, "shader must be a gb.Shader"),
    ("after_opaque", lambda c: c.blit("hdr", "t", blnd="add"), TypeError, "unknown argument 'blnd'"),
    ("after_opaque", lambda c: c.blit("hdr", "t", stencil_test="equal"), ValueError, "need a value"),
    ("after_opaque", lambda c: c.blit("hdr", "stencil"), ValueError, "stencil=128"),
    ("after_opaque", lambda c: c.blur("hdr", "t", -1), ValueError, "sigma"),
    ("after_opaque", lambda c: [c.blit("hdr", f"t{i}") for i in range(64)], ValueError, "use some names again"),
    (
        "after_opaque",
        lambda c: c.blit(None, ("a", "b"), gb.Shader(WHITE)),
        gb.ShaderError,
        "no output for the target 'b'",
    ),
    ("after_opaque", lambda c: c.blit(None, "t", sampling("sampler2D", "noise")), ValueError, "'noise'.*uniforms"),
    ("after_opaque", lambda c: c.blit(None, "t", sampling("isampler2D", "depth")), gb.ShaderError, "as a sampler2D"),
    ("after_opaque", lambda c: c.blit(None, "t", gb.Shader("out vec4 o;")), gb.ShaderError, "void main"),
    ("after_opaque", lambda c: gb.Shader(WHITE, uniforms={"gain": 1}), ValueError, "'gain'.*does not declare"),
    ("after_gbuffer", lambda c: c.draw(quad(), gb.Shader(WHITE)), gb.ShaderError, "'color' has no target"),
    ("after_gbuffer", lambda c: c.draw(quad(), gb.Material(alpha=0.5)), ValueError, "after_opaque or later"),
    ("after_opaque", lambda c: c.draw(quad(), targets="t", scale=0.5), ValueError, "unlit"),
    ("after_opaque", lambda c: c.draw(stage()), TypeError, "geometry must be"),
    ("after_opaque", lambda c: c.draw(quad(), gb.Material(transmission=1)), ValueError, "add it to the scene"),
    ("after_opaque", lambda c: c.draw(quad(), gb.Shader("out vec3 position; void main() {}")), ValueError, "derived"),
    ("after_opaque", lambda c: (c.edit(print, "t"), c.blit("hdr", "t")), ValueError, "edited before the command"),
    ("after_everything", print, ValueError, "event must be one of: before_gbuffer"),
]


@pytest.mark.parametrize(("event", "record", "error", "message"), MISTAKES, ids=[row[3][:30] for row in MISTAKES])
def test_a_mistake_is_named(event, record, error, message):
    def attempt():
        cmd = gb.CommandBuffer(event)
        record(cmd)
        render(cmd, "all")

    before = plain("hdr").hdr
    with pytest.raises(error, match=message):
        attempt()
    assert same_bits(plain("hdr").hdr, before)


def test_an_event_that_the_pipeline_lacks_raises():
    with pytest.raises(ValueError, match="forward pipeline has no event 'after_gbuffer'"):
        render(gb.CommandBuffer("after_gbuffer"), "depth", pipeline="forward")


@pytest.mark.parametrize("which", ["vertex", "fragment"])
def test_a_glsl_mistake_quotes_the_users_own_line(which):
    stages = {
        "vertex": "#version 450\n// out of the way\nin vec3 position; void main() { gl_Position = vec4(position, 1); }",
        "fragment": f"#version 450\n/* out vec4 not_this; */\n{WHITE}",
    }
    stages[which] = stages[which].replace("1);", "oops);")
    cmd = gb.CommandBuffer("after_opaque")
    cmd.draw(quad(), gb.Shader(**stages))
    with pytest.raises(gb.ShaderError, match=f"the {which} shader, line 3") as caught:
        render(cmd)
    assert stages[which].splitlines()[2] in str(caught.value)


def test_a_declared_uniform_need_not_be_used():
    cmd = gb.CommandBuffer("after_opaque")
    cmd.blit(None, "t", gb.Shader(f"uniform float gain; uniform sampler2D noise; {WHITE}", uniforms={"gain": 2}))
    assert (render(cmd, "t").t == 1).all()


@pytest.mark.parametrize("depth_prepass", [True, False])
def test_an_opaque_hook_cannot_sample_the_gbuffer_that_it_fills(depth_prepass):
    scene = stage()
    hook = "uniform sampler2D depth; void surface(inout Surface s) { s.color = texture(depth, s.screen_uv).xxx; }"
    scene.nodes[0].material.surface = hook
    with pytest.raises(ValueError, match="forward=True"):
        gb.render(scene, CAMERA, depth_prepass=depth_prepass)
    scene.nodes[0].material.update(forward=True, unlit=True)
    frame = gb.render(scene, CAMERA, ("hdr", "depth", "object_id"), depth_prepass=depth_prepass)
    floor = frame.object_id == 1
    assert frame.hdr[floor, 0] == pytest.approx(frame.depth[floor], rel=1e-5)
