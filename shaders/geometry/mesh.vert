#include "geometry/mesh_varyings.glsl"
#include "geometry/vertex.glsl"
#include "lib/instance.glsl"
#include "lib/vertex_light.glsl"

layout(location = 0) in vec3 gb_position;
layout(location = 1) in vec3 gb_normal;
layout(location = 2) in vec2 gb_first_uv;
layout(location = 3) in vec2 gb_second_uv;
layout(location = 4) in vec4 gb_color;
layout(location = 5) in vec4 gb_tangent;
layout(location = 6) in ivec4 gb_face; // of the triangle whose last corner this is

out GB_MESH_VARYINGS gb_out;

Vertex gb_read_vertex(vec3 face_normal) {
    Vertex v = Vertex(gb_position + gb_pivot, face_normal, vec4(0.0), vec4(1.0), vec2(0.0), vec2(0.0));
#ifdef GB_HAS_NORMAL
    v.normal = gb_normal;
#endif
#ifdef GB_HAS_TANGENT
    v.tangent = gb_tangent;
#endif
#ifdef GB_HAS_COLOR
    v.color = gb_color;
#endif
#ifdef GB_HAS_UV
    v.uv = v.uv2 = gb_first_uv;
#endif
#ifdef GB_HAS_UV2
    v.uv2 = gb_second_uv;
#endif
    return v;
}

void main() {
#ifdef GB_HAS_FACE
    ivec4 face = gb_face;
#else
    ivec4 face = ivec4(0);
#endif
    Vertex v = gb_read_vertex(intBitsToFloat(face.xyz));
#ifdef GB_VERTEX_HOOK
    vertex(v);
    vec3 relative = gb_instance_position(v.position - gb_pivot);
#else
    vec3 relative = gb_instance_position(gb_position);
#endif
    vec3 normal = gb_instance_normal(v.normal);
    gl_Position = gb_relative_to_clip * vec4(relative, 1.0);
    gb_out.relative = relative;
    gb_out.local_position = v.position;
    gb_out.normal = normal;
    gb_out.tangent = vec4(gb_normalize(gb_instance_direction(v.tangent.xyz)), v.tangent.w * sign(gb_tint.w));
    gb_out.color = gb_instance_color(v.color);
    gb_out.instance_color = gb_tint.rgb;
    gb_out.uv = v.uv;
    gb_out.uv2 = v.uv2;
    gb_out.face_normal = gb_instance_normal(intBitsToFloat(face.xyz));
    gb_out.ids = ivec3(face.w, gb_ids);
#ifndef GB_GEOMETRY_HOOK
    gb_light_vertex(relative, normal);
#endif
}
