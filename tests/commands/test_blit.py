"""Full-screen commands, and the textures that shaders sample by name."""

import pickle

import numpy as np
import pytest
from scipy import ndimage

import gbuffer as gb
from commands.stage import CAMERA, plain, plain_unpacked, render, stage
from helpers import place, quad, same_bits


def blitted(event, *arguments, **options):
    cmd = gb.CommandBuffer(event)
    cmd.blit(*arguments, **options)
    return cmd


def test_every_output_is_sampled_in_its_arrays_units():
    names = (
        "depth",
        "position",
        "normal",
        "albedo",
        "roughness",
        "object_id",
        "mask",
        "stencil",
        "shadow",
        "hdr",
        "rt2",
    )
    cmd = gb.CommandBuffer("after_opaque")
    for name in names:
        cmd.blit(
            None,
            f"my_{name}",
            gb.Shader(f"uniform sampler2D {name}; out vec4 o; void main() {{ o = texture({name}, gb_uv); }}"),
        )
    frame, expected = (
        render(cmd, [f"my_{name}" for name in names], stage(shadows=True)),
        plain(names, stage(shadows=True)),
    )
    for name in names:
        values = np.atleast_3d(expected[name])
        np.testing.assert_allclose(
            frame[f"my_{name}"][..., : values.shape[2]], values, rtol=1e-4, atol=1e-4, err_msg=name
        )


def test_an_outline_from_ids():
    shader = gb.Shader("""
        uniform isampler2D object_id;
        uniform sampler2D hdr;
        out vec4 color;
        bool is_ball(ivec2 step) { return texture(object_id, gb_uv + vec2(step) / gb_resolution).x == 2; }
        void main() {
            bool near = is_ball(ivec2(1, 0)) || is_ball(ivec2(-1, 0)) || is_ball(ivec2(0, 1)) || is_ball(ivec2(0, -1));
            color = near && !is_ball(ivec2(0)) ? vec4(1, 1, 0, 1) : texelFetch(hdr, ivec2(gl_FragCoord.xy), 0);
        }""")
    frame, before = (
        render(blitted("before_effects", "hdr", "hdr", shader), ("hdr", "alpha")),
        plain(("hdr", "alpha", "object_id")),
    )
    ball = before.object_id == 2
    rim = ndimage.binary_dilation(ball) & ~ball
    assert same_bits(frame.hdr, np.where(rim[..., None], np.float32((1, 1, 0)), before.hdr))
    assert same_bits(frame.alpha, before.alpha)


@pytest.mark.parametrize("pipeline", ["deferred", "forward"])
def test_fog_schedules_depth(pipeline):
    shader = gb.Shader(
        """
        uniform sampler2D source, distance;
        uniform float density;
        out vec3 color;
        void main() {
            color = mix(vec3(0.6), texture(source, gb_uv).rgb, exp(-density * texture(distance, gb_uv).x));
        }""",
        uniforms={"density": 0.1},
    )
    cmd, before = blitted("after_skybox", "hdr", "hdr", shader), plain(("hdr", "distance"), pipeline=pipeline)
    for density in (0.1, 0.4):
        shader.uniforms["density"] = density
        expected = 0.6 + (before.hdr - 0.6) * np.exp(-density * before.distance)[..., None]
        np.testing.assert_allclose(render(cmd, "hdr", pipeline=pipeline).hdr, expected, atol=1e-3)


def test_reflections_of_ones_own_find_what_a_mirrored_camera_sees():
    shader = gb.Shader("""
        uniform sampler2D depth, normal, position, object_id;
        out vec4 found;
        void main() {
            found = vec4(0);
            vec3 start = texture(position, gb_uv).xyz;
            vec3 ray = reflect(normalize(start - gb_camera_position), texture(normal, gb_uv).xyz);
            for (int i = 4; i < 150; i++) {
                vec3 at = gb_project(start + ray * 0.02 * i);
                float behind = at.z - texture(depth, at.xy).x;
                if (behind > 0.0 && behind < 0.1 && texture(object_id, at.xy).x == 2.0) { found = vec4(1); break; }
            }
        }""")
    frame = render(blitted("before_reflections", None, "mirrored", shader), ("mirrored", "object_id"))
    below = stage()
    below.nodes[1].transform = np.diag([1, -1, 1, 1]) @ below.nodes[1].transform
    floor = frame.object_id == 1
    expected = gb.render(below, CAMERA, "mask", only=below.nodes[1]).mask & floor
    found = (frame.mirrored[..., 0] == 1) & floor
    assert (found & expected).sum() > 0.9 * found.sum() > 40  # the ball's underside is not on the screen


def test_copies_scale_by_averaging_and_have_mips():
    cmd = blitted("after_opaque", "hdr", "grab", mipmaps=True)
    cmd.blit("grab", "quarter", scale=0.25)
    cmd.blit("grab", "level", gb.Shader("out vec4 o; void main() { o = textureLod(gb_source, gb_uv, 2.0); }"), 0.25)
    frame = render(cmd, "all")
    assert same_bits(frame.grab, np.dstack([frame.hdr, frame.alpha]))
    means = frame.grab.reshape(18, 4, 24, 4, 4).mean(axis=(1, 3))
    np.testing.assert_allclose(frame.quarter, means, atol=1e-3)
    np.testing.assert_allclose(frame.level, means, atol=1e-3)


def test_a_blit_sees_its_destinations_old_contents():
    shift = gb.Shader(
        "uniform sampler2D t; out vec4 o;"
        "void main() { o = texelFetch(t, ivec2(gl_FragCoord.xy) ^ 63 & ivec2(63, 0), 0) + 1.0; }"
    )
    cmd = blitted("after_opaque", "hdr", "t")
    cmd.blit("t", "t", shift)
    frame = render(cmd, ("t", "hdr"))
    assert same_bits(frame.t[:, :64, :3], frame.hdr[:, 63::-1] + 1)
    assert (render(blitted("after_opaque", None, "t", shift), "t").t[:, :64] == 1).all()  # a new one starts at zero


def test_a_blur_is_the_arrays_blur():
    cmd = blitted("after_skybox", "hdr", "grab", scale=0.5)
    cmd.blur("grab", "frosted", sigma=3.0)
    cmd.blur("hdr", "hdr", 2.0, "box")
    frame = render(cmd, ("grab", "frosted", "hdr"))
    np.testing.assert_allclose(frame.frosted, gb.blur(frame.grab, 3.0), atol=1e-6)
    np.testing.assert_allclose(frame.hdr, gb.blur(plain("hdr").hdr, 2.0, "box"), atol=1e-6)


def test_shadow_can_be_rewritten_before_lighting():
    cmd = blitted("before_lighting", None, None, gb.Shader("out float shadow; void main() { shadow = 1.0; }"))
    unshadowed = plain("hdr").hdr
    assert np.abs(plain("hdr", stage(shadows=True)).hdr - unshadowed).max() > 0.1
    np.testing.assert_allclose(render(cmd, "hdr", stage(shadows=True)).hdr, unshadowed, atol=1e-5)


@pytest.mark.parametrize("pipeline", ["deferred", "forward"])
@pytest.mark.parametrize("name", ["depth", "hdr", "grab"])
def test_a_hook_samples_what_lies_behind_it(pipeline, name):
    hook = (
        f"uniform sampler2D {name};"
        f"void surface(inout Surface s) {{ s.emission = 2.0 * texture({name}, s.screen_uv).xxx; }}"
    )
    scene = stage()
    scene.add(quad(9), gb.Material(color=(0, 0, 0), unlit=True, alpha_mode="blend", surface=hook), place((0, 0, 3)))
    frame = render(blitted("after_skybox", "hdr", "grab") if name == "grab" else (), "hdr", scene, pipeline=pipeline)
    behind = plain(("hdr", "depth"), pipeline=pipeline)
    np.testing.assert_allclose(
        frame.hdr[..., 1], 2 * (behind.depth if name == "depth" else behind.hdr[..., 0]), atol=3e-3
    )


def test_an_opaque_hook_samples_a_texture_made_before_the_gbuffer():
    cmd = blitted("before_gbuffer", None, "paint", gb.Shader("out vec2 o; void main() { o = gb_uv; }"), scale=0.5)
    scene = stage()
    scene.nodes[
        0
    ].material.surface = (
        "uniform sampler2D paint; void surface(inout Surface s) { s.color = texture(paint, vec2(0.25, 0.75)).rgb; }"
    )
    frame = render(cmd, ("albedo", "object_id"), scene)
    assert np.abs(frame.albedo[frame.object_id == 1] - (0.25, 0.75, 0)).max() < 1e-3


def test_commands_that_no_output_needs_do_not_run():
    cmd = blitted("after_opaque", "hdr", "grab")
    cmd.blur("grab", "frosted", 4.0)

    def steps(outputs):
        return [step.name for step in render(cmd, outputs, profile=True).passes if ":" in step.name]

    assert steps("color") == []
    assert steps("grab") == ["after_opaque: blit grab"]
    assert steps("frosted") == ["after_opaque: blit grab", "after_opaque: blur frosted"]


def test_events_run_in_the_frames_order_and_survive_pickling():
    stages = ("gbuffer", "lighting", "opaque", "skybox", "reflections", "transparent", "effects")
    events = [f"{when}_{name}" for name in stages for when in ("before", "after")]
    glsl = (
        "uniform sampler2D log; uniform float step; out vec4 o;"
        "void main() { float n = texture(log, vec2(0.5)).x; o = vec4(n == step ? n + 1.0 : -99.0); }"
    )
    commands = [blitted(event, None, "log", gb.Shader(glsl, uniforms={"step": i})) for i, event in enumerate(events)]
    assert (render(pickle.loads(pickle.dumps(commands[::-1])), "log").log == len(events)).all()


def test_a_blit_can_trace_a_surface_into_the_gbuffer():
    shader = gb.Shader("""
        out float depth, roughness, occlusion;
        out vec3 albedo, normal, specular;
        void main() {
            depth = gb_camera_position.z / (gb_camera_position.z - gb_unproject(gb_uv, 1.0).z);
            albedo = vec3(0.8), specular = vec3(0.04), normal = vec3(0, 0, 1), roughness = 0.5, occlusion = 1.0;
        }""")
    scene = stage()
    scene.add(quad(50))
    frame = render(blitted("after_gbuffer", None, None, shader, depth_test="nearer"), ("hdr", "depth"))
    own = plain_unpacked(("hdr", "depth"), scene)
    np.testing.assert_allclose(frame.depth, own.depth, rtol=1e-4)
    np.testing.assert_allclose(frame.hdr, own.hdr, atol=1e-4)


def test_the_depth_test_can_pick_the_sky():
    black = gb.Shader("out vec3 o; void main() { o = vec3(0); }")
    frame, before = (
        render(blitted("after_skybox", None, "hdr", black, depth_test="equal"), "hdr"),
        plain(("hdr", "mask")),
    )
    assert same_bits(frame.hdr, before.hdr * before.mask[..., None])


@pytest.mark.parametrize("gbuffer_format", ["unity", "unity_ldr"])
def test_targets_are_linear_in_every_format(gbuffer_format):
    shader = gb.Shader("out vec4 rt0, rt3; void main() { rt0 = rt3 = vec4(0.2, 0.4, 0.6, 1); }")
    frame = render(blitted("after_gbuffer", None, None, shader), ("rt0", "rt3", "mask"), gbuffer_format=gbuffer_format)
    for name in ("rt0", "rt3"):
        assert np.abs(frame[name][frame.mask] - (0.2, 0.4, 0.6, 1)).max() < 0.005
