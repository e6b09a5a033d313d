// Hands each triangle to the geometry hook, which emits whatever it likes in its place.
#include "geometry/mesh_varyings.glsl"
#include "lib/frame.glsl"
#include "lib/object.glsl"
#include "lib/vertex_light.glsl"
#include "lib/view.glsl"

layout(triangles) in;
#ifdef GB_DEFAULT_OUTPUT_LAYOUT
layout(triangle_strip, max_vertices = 3) out;
#endif

in GB_MESH_VARYINGS gb_in[];
out GB_MESH_VARYINGS gb_out;
invariant gl_Position;

// In world space, but for `local_position`.
struct Corner {
    vec3 position, local_position, normal;
    vec4 tangent, color;
    vec2 uv, uv2;
};

void geometry(Corner corners[3]);

// The unit normal of a triangle's front. A mirroring transform swaps which way round that is.
vec3 gb_face_normal(Corner corners[3]) {
    vec3 first = gb_normalize(corners[1].position - corners[0].position), second = gb_normalize(corners[2].position - corners[0].position);
    return gb_normalize(cross(first, second)) * (determinant(mat3(gb_model)) < 0.0 ? -1.0 : 1.0);
}

// Use it in place of EmitVertex.
void gb_emit(Corner corner) {
    vec3 relative = corner.position - gb_camera_position;
    gl_Position = gb_relative_to_clip * vec4(relative, 1.0);
    gb_out.relative = relative;
    gb_out.local_position = corner.local_position;
    gb_out.normal = corner.normal;
    gb_out.tangent = corner.tangent;
    gb_out.color = corner.color;
    gb_out.uv = corner.uv;
    gb_out.uv2 = corner.uv2;
    gb_out.face_normal = gb_in[2].face_normal; // a triangle's last corner speaks for it
    gb_out.ids = gb_in[2].ids;
    gb_light_vertex(relative, gb_normalize(corner.normal));
    EmitVertex();
}

#define GB_CORNER(i) \
    Corner(gb_in[i].relative + gb_camera_position, gb_in[i].local_position, gb_in[i].normal, gb_in[i].tangent, gb_in[i].color, \
           gb_in[i].uv, gb_in[i].uv2)

void main() { geometry(Corner[3](GB_CORNER(0), GB_CORNER(1), GB_CORNER(2))); }
