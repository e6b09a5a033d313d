"""Random lists of commands: each is refused, or gives bits that depend on nothing but itself."""

import random

import numpy as np

import gbuffer as gb
from commands.stage import render, stage
from helpers import place, quad, same_bits

STAGES = ("gbuffer", "lighting", "opaque", "skybox", "reflections", "transparent", "effects")
NAMES = ("a", "b", "hdr", "depth", "albedo", "roughness", "shadow", "object_id")
OUTPUTS = ("hdr", "depth", "albedo", "normal", "object_id", "triangle_id", "shadow")
SHADER = gb.Shader("uniform sampler2D depth; out vec4 o; void main() { o = 1.0 + 0.5 * texture(depth, gb_uv).xxxx; }")
MATERIAL = gb.Material(color=(0.2, 0.9, 0.4))


def brighten(**arrays):
    for array in arrays.values():
        array[::3] += 1


def random_buffer(rng):
    cmd = gb.CommandBuffer(f"{rng.choice(('before', 'after'))}_{rng.choice(STAGES)}")
    source, target = rng.choice(NAMES), rng.choice(NAMES)
    state = rng.choice(({}, {}, {"blend": "add"}, {"stencil": 129}, {"stencil": 128, "stencil_test": "equal"}))
    where = place((rng.uniform(-1, 1), 1, rng.uniform(-1, 1)))
    rng.choice(
        (
            lambda: cmd.blit(source, target, scale=rng.choice((1, 1, 0.5)), **state),
            lambda: cmd.blit(None, target, SHADER, **state),
            lambda: cmd.blur(source, target, 1.0),
            lambda: cmd.edit(brighten, target),
            lambda: cmd.draw(quad(), SHADER, where, targets=target, **state),
            lambda: cmd.draw(quad(), MATERIAL, where, targets=rng.choice((None, None, "a")), **state),
        )
    )()
    return cmd


def test_no_buffer_depends_on_the_other_outputs_or_on_earlier_frames():
    rng, scene, accepted = random.Random(5), stage(shadows=True), 0
    for trial in range(60):
        commands = [random_buffer(rng) for _ in range(3)]
        settings = {"pipeline": rng.choice(("deferred", "deferred", "forward")), "depth_prepass": rng.random() < 0.3}
        try:
            together = render(commands, "all", scene, **settings)
        except ValueError:
            continue
        accepted += 1
        for name in {*OUTPUTS, "a", "b", "stencil"}.intersection(together):
            assert same_bits(render(commands, name, scene, **settings)[name], together[name]), (trial, name, commands)
        assert np.isfinite(together.depth).all()
    assert accepted >= 5
