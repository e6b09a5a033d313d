"""Materials that show a copy of the opaque scene, and the commands that make one copy for them all."""

from typing import Any

from .. import _convert
from ..commands import BlurMethod, CommandBuffer
from ..material import Material
from ..node import Node
from ..scene import Scene
from ..shader import Shader
from .arguments import amount

_COPY = """
uniform sampler2D hdr, depth;
out vec4 effects_grab; // radiance, and depth with the sky far away

void main() {
    float here = texelFetch(depth, ivec2(gl_FragCoord.xy), 0).x;
    effects_grab = vec4(texelFetch(hdr, ivec2(gl_FragCoord.xy), 0).rgb, here > 0.0 ? here : 1e30);
}
"""

# Drawn on the glass, this keeps only what is seen through it. Blurred, its alpha is the weight to divide by.
_SEEN_THROUGH = """
uniform sampler2D effects_grab;
out vec4 effects_frost;

void main() { effects_frost = vec4(texelFetch(effects_grab, ivec2(gl_FragCoord.xy), 0).rgb, 1.0); }
"""

_GLASS = """
uniform sampler2D effects_grab, effects_frost;
uniform float frost, distortion;

void surface(inout Surface s) {
#ifdef GB_FOR_SHADING
    vec3 bump = s.tangent * dot(s.normal, s.tangent) + s.bitangent * dot(s.normal, s.bitangent);
    vec2 bent = gl_FragCoord.xy + (mat3(gb_view) * bump).xy * vec2(1.0, -1.0) * distortion;
    vec4 there = texelFetch(effects_grab, ivec2(clamp(bent, vec2(0.0), gb_resolution - 1.0)), 0);
    bent = there.a > s.depth ? bent : gl_FragCoord.xy; // what is in front cannot be seen through the glass
    vec3 sharp = there.a > s.depth ? there.rgb : texelFetch(effects_grab, ivec2(gl_FragCoord.xy), 0).rgb;
    vec4 blurred = textureLod(effects_frost, bent / gb_resolution, 0.0) + 1e-4 * vec4(sharp, 1.0);
    s.emission += s.color * mix(sharp, blurred.rgb / blurred.a, frost);
    s.color = vec3(0.0);
#elif defined(GB_FOR_SHADOW)
    discard;
#endif
}
"""

_REFLECTION = """
uniform sampler2D effects_grab;
uniform float strength, offset, reach, max_depth;

void surface(inout Surface s) {
#ifdef GB_FOR_SHADING
    vec2 shift = (mat3(gb_view) * s.normal).xy * vec2(1.0, -1.0) * offset * gb_picture_height;
    vec2 uv = s.screen_uv + shift / gb_resolution;
    vec4 there = texelFetch(effects_grab, ivec2(clamp(uv * gb_resolution, vec2(0.0), gb_resolution - 1.0)), 0);
    vec2 edges = max(1.0 - (2.0 * uv - 1.0) * (2.0 * uv - 1.0), 0.0);
    float facing = 1.0 - gb_saturate(dot(s.normal, s.view_direction));
    float near = gb_saturate(1.0 - s.depth / max_depth);
    float close = there.a < 1e30 ? gb_saturate(1.0 - distance(gb_unproject(uv, there.a), s.position) / reach) : 0.0;
    s.emission += there.rgb * (strength * edges.x * edges.y * facing * near * close);
#endif
}
"""


def _after_the_grab(surface: str, uniforms: dict[str, float], properties: dict[str, Any]) -> Material:
    """Blended surfaces are drawn after the grab. This one is solid all the same, and has depth and ids."""
    return Material(surface=surface, uniforms=uniforms, alpha_mode="blend", **{"write_geometry": True, **properties})


def frosted_glass(frost: float = 1.0, distortion: float = 10.0, **properties: Any) -> Material:
    """Glass that shows the scene behind it blurred and bent. Render it with `commands=[gb.effects.grab(scene)]`.

    Args:
        frost: from 0, sharp, to 1, as blurred as the grab makes it.
        distortion: how many pixels a normal map's steepest slope moves the picture.
        properties: `gb.Material`'s. `color` and `color_texture` tint it, and `normal_texture` bends it.
    """
    uniforms = {"frost": amount(frost, "frost", 1), "distortion": _convert.number(distortion, "distortion")}
    return _after_the_grab(_GLASS, uniforms, {"color": (1, 1, 1), "roughness": 0.2, **properties})


def forward_reflection(
    strength: float = 1.0, *, offset: float = 0.2, reach: float = 10.0, max_depth: float = 100.0, **properties: Any
) -> Material:
    """A fake reflection with no ray: what the screen shows a little way along the normal. It needs `gb.effects.grab`.

    It fades towards the screen's edges, where the surface faces the camera, with depth, and with distance.

    Args:
        strength: scales the reflected light.
        offset: how far along the view-space normal it looks, in heights of the image.
        reach: what is this many scene units from the surface is no longer reflected.
        max_depth: a surface this deep no longer reflects.
        properties: `gb.Material`'s.
    """
    given = {"strength": strength, "offset": offset, "reach": reach, "max_depth": max_depth}
    return _after_the_grab(_REFLECTION, {name: amount(value, name) for name, value in given.items()}, properties)


def _is_shown_glass(node: Node) -> bool:
    if node.material is None or node.material.surface != _GLASS:
        return False
    ancestor: Node | None = node
    while ancestor is not None and ancestor.visible:
        ancestor = ancestor.parent
    return ancestor is None


def grab(scene: Scene, sigma: float = 6.0, method: BlurMethod = "gaussian") -> CommandBuffer:
    """One copy of the opaque scene, and one blur of `sigma` pixels, for all of its glass and forward reflections.

    The commands record where the glass is, to keep what is in front of it out of the blur: make them again after adding
    or moving any.
    """
    commands, seen_through = CommandBuffer("before_transparent"), Shader(_SEEN_THROUGH)
    commands.blit(None, "effects_grab", Shader(_COPY))
    nodes = _convert.instance(scene, Scene, "scene").nodes
    glass = [(node.geometry, node.world_transform) for node in nodes if node.geometry and _is_shown_glass(node)]
    for geometry, transform in glass:
        commands.draw(geometry, seen_through, transform)
    if glass:
        commands.blur("effects_frost", "effects_frost", sigma, method)
    return commands
