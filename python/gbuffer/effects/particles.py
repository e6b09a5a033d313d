"""Soft particles: no hard line where a sprite cuts into the scene."""

from typing import Any

from ..material import Material
from .arguments import amount

_SURFACE = """
uniform sampler2D depth;
uniform float softness;

void surface(inout Surface s) {
#ifdef GB_FOR_SHADING
    float behind = texelFetch(depth, ivec2(gl_FragCoord.xy), 0).x;
    if (behind > 0.0) s.alpha *= gb_saturate((behind - s.depth) / max(softness, 1e-30));
#elif defined(GB_FOR_SHADOW)
    discard;
#endif
}
"""


def soft_particles(softness: float = 0.25, **properties: Any) -> Material:
    """A blended material that fades out as it comes within `softness` scene units of the surface behind it.

    It casts no shadow. `properties` are `gb.Material`'s; it is unlit unless they say otherwise, and `alpha_mode="add"`
    makes it glow.
    """
    uniforms = {"softness": amount(softness, "softness")}
    return Material(surface=_SURFACE, uniforms=uniforms, **{"unlit": True, "alpha_mode": "blend", **properties})
