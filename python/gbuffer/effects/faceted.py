"""Flat shading in the geometry stage."""

from typing import Any

from ..material import Material

_GEOMETRY = """
flat out vec3 face_light;

void geometry(Corner corners[3]) {
    vec3 centre = (corners[0].position + corners[1].position + corners[2].position) / 3.0;
    vec3 normal = gb_face_normal(corners);
    vec3 seen = faceforward(normal, -gb_towards_eye(centre - gb_camera_position), normal);
    vec3 light = max(dot(seen, gb_main_light_direction), 0.0) * gb_main_light_color / GB_PI + gb_sh(seen);
    for (int i = 0; i < 3; i++) {
        Corner corner = corners[i];
        corner.normal = normal;
        corner.uv = (corners[0].uv + corners[1].uv + corners[2].uv) / 3.0;
        corner.uv2 = (corners[0].uv2 + corners[1].uv2 + corners[2].uv2) / 3.0;
        corner.color = (corners[0].color + corners[1].color + corners[2].color) / 3.0;
        face_light = light;
        gb_emit(corner);
    }
}
"""

_SURFACE = """
flat in vec3 face_light;

void surface(inout Surface s) { s.color *= face_light; }
"""


def flat_shading(**properties: Any) -> Material:
    """A material for meshes that gives each triangle one colour: its centroid's, under the main and ambient light.

    It casts shadows but receives none. `properties` are `gb.Material`'s, such as `color` and `color_texture`.
    """
    return Material(geometry=_GEOMETRY, surface=_SURFACE, unlit=True, **{"displacement": 0.0, **properties})
