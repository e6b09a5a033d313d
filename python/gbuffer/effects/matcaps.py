"""MatCap: shading looked up in a picture of a lit ball."""

from typing import Any

from ..material import Material
from ..texture import ImageLike
from .arguments import linear_texture

_SURFACE = """
uniform sampler2D ball;

void surface(inout Surface s) {
    // Axes across the pixel's own ray, so that the lookup stays centred away from the middle of the screen.
    vec3 right = normalize(cross(gb_view_inverse[1].xyz, s.view_direction)), up = cross(s.view_direction, right);
    vec2 across = vec2(dot(s.normal, right), -dot(s.normal, up));
    s.color *= textureLod(ball, 0.5 + 0.495 * across, 0.0).rgb; // just inside the rim
}
"""


def matcap(image: ImageLike, **properties: Any) -> Material:
    """An unlit material that shows, for each normal, that point of a picture of a ball which fills `image`.

    `properties` are `gb.Material`'s: `color` and `color_texture` tint it, and `normal_texture` bumps it.
    """
    uniforms = {"ball": linear_texture(image, "image")}
    return Material(surface=_SURFACE, uniforms=uniforms, unlit=True, **{"color": (1, 1, 1), **properties})
