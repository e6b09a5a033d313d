// The twelve triangles of a field's box, or one over the whole picture. Their depth is of no account: it only keeps
// them between the planes.
#include "lib/instance.glsl"

uniform vec3 gb_sdf_size;

flat out ivec2 gb_sdf_ids;
flat out vec3 gb_sdf_tint;

// Counter-clockwise from outside, in a box from -1 to 1.
vec3 gb_box_corner(int vertex_id) {
    int face = vertex_id / 6, corner = vertex_id % 6;
    float side = float(face & 1) * 2.0 - 1.0;
    vec3 p = vec3((vec2(0x32 >> corner & 1, 0x2C >> corner & 1) * 2.0 - 1.0) * vec2(side, 1.0), side);
    return face < 2 ? p : face < 4 ? p.zxy : p.yzx;
}

void main() {
    // A little too large, so that the rasteriser's rounding loses no ray that meets the box.
    vec3 relative = gb_instance_position(gb_box_corner(gl_VertexID) * gb_sdf_size * 0.5005);
#ifdef GB_FULL_SCREEN
    gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0.5, 1.0);
#else
    vec4 clip = gb_relative_to_clip * vec4(relative, 1.0);
    gl_Position = vec4(clip.xy, 0.5 * clip.w, clip.w);
#endif
    gb_sdf_ids = gb_ids;
    gb_sdf_tint = gb_instance_color(vec4(1.0)).rgb;
}
