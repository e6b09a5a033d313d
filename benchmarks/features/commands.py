"""What commands, relighting and Shadertoy shaders cost."""

import itertools

import numpy as np

import gbuffer as gb
from benchmarks.features import Run, Size, case, target
from benchmarks.features.common import cameras, orbit, still_life

FOG = """
uniform sampler2D source, depth;
uniform float density;
out vec3 color;
void main() { color = mix(vec3(0.6), texture(source, gb_uv).rgb, exp(-density * texture(depth, gb_uv).x)); }"""
PLASMA = """
void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    fragColor = vec4(0.5 + 0.5 * cos(iTime + (fragCoord / iResolution.xy).xyx + vec3(0, 2, 4)), 1);
}"""


@case("commands/empty buffer")
def empty_buffer(size: Size) -> Run:
    """The open G-buffer layout and unfused passes, which any command buffer brings."""
    return orbit(still_life(), size, commands=gb.CommandBuffer("after_opaque"))


@case("commands/unused grab and blur")
def unused(size: Size) -> Run:
    """No output depends on them, so they do not run."""
    cmd = gb.CommandBuffer("after_opaque")
    cmd.blit("hdr", "grab")
    cmd.blur("grab", "frosted", 8.0)
    return orbit(still_life(), size, commands=cmd)


@case("commands/draw a box")
def draw(size: Size) -> Run:
    """One more object in the G-buffer."""
    cmd = gb.CommandBuffer("after_gbuffer")
    cmd.draw(gb.shapes.box(), gb.Material())
    return orbit(still_life(), size, commands=cmd)


def _foggy(size: Size) -> tuple[gb.Shader, Run]:
    shader, cmd = gb.Shader(FOG, uniforms={"density": 0.1}), gb.CommandBuffer("after_skybox")
    cmd.blit("hdr", "hdr", shader)
    return shader, orbit(still_life(), size, commands=cmd)


@case("commands/fog")
def fog(size: Size) -> Run:
    """A full-screen shader that reads its destination and depth."""
    return _foggy(size)[1]


@case("commands/fog with a changing uniform")
def changing_uniform(size: Size) -> Run:
    """A new value at every frame."""
    (shader, run), densities = _foggy(size), itertools.count(0.1, 0.001)

    def step() -> object:
        shader.uniforms["density"] = next(densities)
        return run()

    return step


@case("commands/edit albedo")
def edit(size: Size) -> Run:
    """One buffer to NumPy and back."""
    cmd = gb.CommandBuffer("after_gbuffer")
    cmd.edit(lambda albedo: np.multiply(albedo, 0.5, out=albedo), "albedo")
    return orbit(still_life(), size, commands=cmd)


@case("commands/relight")
def relight(size: Size) -> Run:
    """Depth, normal and albedo from arrays."""
    scene, camera = still_life(), cameras(size)[0]
    frame = gb.render(scene, camera, ("depth", "normal", "albedo"))
    return lambda: gb.relight(scene, camera, depth=frame.depth, normal=frame.normal, albedo=frame.albedo)


@case("commands/shadertoy")
def shadertoy(size: Size) -> Run:
    """Three cosines a pixel."""
    return lambda: gb.shadertoy(PLASMA, width=size.width, height=size.height)


target("commands/unused grab and blur", at_most={"commands/empty buffer": 1.1}, ms=0.1)
target("commands/fog with a changing uniform", at_most={"commands/fog": 1.1}, ms=0.1)
