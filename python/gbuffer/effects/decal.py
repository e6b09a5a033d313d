"""Deferred decals: pictures projected into the G-buffer before it is lit."""

from dataclasses import KW_ONLY, dataclass

from numpy.typing import ArrayLike

from .. import _convert, shapes
from .._convert import Color
from ..commands import CommandBuffer
from ..shader import Shader
from ..texture import ImageLike, Texture
from .arguments import amount, linear_texture

_GROUND = """
uniform sampler2D normal, depth;
out vec4 effects_ground;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    effects_ground = vec4(texelFetch(normal, pixel, 0).xyz, texelFetch(depth, pixel, 0).x);
}
"""

# The box only marks out pixels, so no near or far plane may cut it.
_BOX = """
in vec3 position;

void main() {
    gl_Position = gb_projection * gb_view * gb_model * vec4(position, 1.0);
    gl_Position.z = 0.5 * gl_Position.w;
}
"""

_PROJECTION = """
uniform sampler2D effects_ground, picture, bumps;
uniform vec4 tint;

// How uv changes over a step on the screen, along the surface. Plain derivatives would jump at its outline.
vec2 uv_step(vec2 pixels, vec3 position, vec4 ground) {
    vec3 moved = gb_unproject(gb_uv + pixels / gb_resolution, ground.w) - position;
    vec3 ray = gb_towards_eye(position - gb_camera_position);
    moved -= ray * dot(moved, ground.xyz) / max(dot(ray, ground.xyz), 0.05);
    return (mat3(gb_model_inverse) * moved).xz;
}

void main() {
    vec4 ground = texelFetch(effects_ground, ivec2(gl_FragCoord.xy), 0);
    vec3 position = gb_unproject(gb_uv, ground.w), local = (gb_model_inverse * vec4(position, 1.0)).xyz;
    if (ground.w == 0.0 || gb_largest(abs(local)) > 0.5 || dot(ground.xyz, normalize(gb_model[1].xyz)) < 0.3) discard;
    vec2 uv = local.xz + 0.5;
    vec2 across = uv_step(vec2(1, 0), position, ground), down = uv_step(vec2(0, 1), position, ground);
    vec4 color = tint * textureGrad(picture, uv, across, down);
#ifdef COLORS
    albedo = color;
#endif
#ifdef BUMPS
    mat3 frame = gb_tangent_frame(ground.xyz, vec4(normalize(gb_model[0].xyz), determinant(mat3(gb_model))));
    normal = vec4(gb_normalize(frame * (textureGrad(bumps, uv, across, down).xyz * 2.0 - 1.0)), color.a);
#endif
}
"""


@dataclass(frozen=True, eq=False)
class Decal:
    """A picture that a unit cube projects down its Y axis, onto the surfaces inside it that face up that axis.

    Attributes:
        transform: (4, 4), from the cube to the world. The picture's u runs along X and its v along Z.
        color, color_texture: multiplied, they replace the diffuse colour. With neither, the colour is left alone.
        normal_texture: a tangent-space normal map with +Y up the image.
        alpha: times the colour texture's alpha, how much of the colour and the normal is replaced.
    """

    transform: ArrayLike
    _: KW_ONLY
    color: Color | None = None
    color_texture: ImageLike | None = None
    normal_texture: ImageLike | None = None
    alpha: float = 1.0


def _shader_of(decal: Decal) -> Shader:
    tint = _convert.color(1 if decal.color is None else decal.color, "color")
    uniforms = {
        "tint": (*_convert.shaped(tint, "color", (3,)), amount(decal.alpha, "alpha", 1)),
        "picture": linear_texture([[1.0]] if decal.color_texture is None else decal.color_texture, "color_texture"),
    }
    outputs = ""
    if decal.color is not None or decal.color_texture is not None:
        outputs += "#define COLORS\nout vec4 albedo;\n"
    if decal.normal_texture is not None:
        outputs += "#define BUMPS\nout vec4 normal;\n"
        uniforms["bumps"] = Texture(decal.normal_texture, wrap="clamp")
    if not outputs:
        raise ValueError("a Decal needs a color, a color_texture or a normal_texture")
    return Shader(outputs + _PROJECTION, vertex=_BOX, uniforms=uniforms)


def decals(*items: Decal) -> CommandBuffer:
    """Commands that project decals, later ones over earlier ones. They need the deferred pipeline."""
    commands, box = CommandBuffer("after_gbuffer"), shapes.box()
    commands.blit(None, "effects_ground", Shader(_GROUND))
    for decal in items:
        if not isinstance(decal, Decal):
            raise TypeError(f"each decal must be a gb.effects.Decal, not {type(decal).__name__}")
        # Back faces are still there when the camera is inside the box.
        commands.draw(box, _shader_of(decal), decal.transform, cull="front", depth_test="always", blend="alpha")
    return commands
