// What points, lines and spheres share. Each vertex fetches its primitive by gl_VertexID.
#include "lib/instance.glsl"

#if defined(GB_VERTEX_STAGE) || defined(GB_SPLATTED)
#include "geometry/vertex.glsl"

uniform samplerBuffer gb_sprite_positions; // relative to the pivot, with a sphere's radius
uniform samplerBuffer gb_sprite_colors;
uniform float gb_sprite_size; // in pixels

// Every corner of a primitive that is not to be drawn.
const vec4 GB_NOWHERE = vec4(2.0, 2.0, 0.0, 1.0);

// A point, the end of a segment, or a centre.
struct gb_Anchor {
    vec3 relative, local_position;
    vec4 color;
    float radius;
};

gb_Anchor gb_read_anchor(int index) {
    vec4 stored = texelFetch(gb_sprite_positions, index);
    Vertex v = Vertex(stored.xyz + gb_pivot, vec3(0.0), vec4(0.0), vec4(1.0), vec2(0.0), vec2(0.0));
#ifdef GB_HAS_COLOR
    v.color = texelFetch(gb_sprite_colors, index);
#endif
#ifdef GB_VERTEX_HOOK
    vertex(v);
    stored.xyz = v.position - gb_pivot;
#endif
    return gb_Anchor(gb_instance_position(stored.xyz), v.position, gb_instance_color(v.color), stored.w);
}

// Of the six vertices of a quad, as 0 or 1 along each side.
vec2 gb_quad_corner(int vertex_id) {
    int corner = vertex_id % 6;
    return vec2(0x32 >> corner & 1, 0x2C >> corner & 1);
}

// Where a clip position lies in pixels, on the rasteriser's own grid, so that it rounds opposite edges alike.
vec2 gb_snapped_pixel(vec4 clip) { return round((clip.xy / clip.w * vec2(0.5, -0.5) + 0.5) * gb_resolution * 256.0) / 256.0; }

vec2 gb_pixel_to_ndc(vec2 pixel) { return (pixel / gb_resolution - 0.5) * vec2(2.0, -2.0); }

// A sprite faces the light in the shadow pass and the camera later. Moving it back by its size keeps it off itself.
vec4 gb_sprite_clip(vec3 relative) {
#ifdef GB_FOR_SHADOW
    relative -= gb_towards_eye(relative) * (gb_sprite_size + 2.0) * gb_footprint(abs(dot(relative, gb_camera_forward)));
#endif
    return gb_relative_to_clip * vec4(relative, 1.0);
}
#endif
