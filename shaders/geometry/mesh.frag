#include "geometry/mesh_varyings.glsl"
#include "lib/hit.glsl"

in GB_MESH_VARYINGS gb_in;

vec3 gb_mesh_face_normal() {
#ifdef GB_MOVED
    // Rows run down, so this points at the eye. Points and lines have no area, and just face it.
    vec3 normal = cross(gb_normalize(dFdy(gb_in.relative)), gb_normalize(dFdx(gb_in.relative)));
    normal = dot(normal, normal) > 1e-8 ? normalize(normal) : gb_towards_eye(gb_in.relative);
    return gl_FrontFacing ? normal : -normal;
#else
    return gb_in.face_normal;
#endif
}

gb_Hit gb_find_hit() {
    gb_Hit hit = gb_blank_hit();
    hit.local_position = gb_in.local_position;
    hit.face_normal = hit.normal = gb_mesh_face_normal();
#if defined(GB_HAS_NORMAL) && defined(GB_FOR_GBUFFER) && defined(GB_PACKED) && !defined(GB_USER_CODE) && !defined(GB_NORMAL_UV)
    hit.normal = gb_in.normal; // it is only packed, which keeps just its direction
#elif defined(GB_HAS_NORMAL) || defined(GB_GEOMETRY_HOOK)
    hit.normal = gb_normalize(gb_in.normal);
#endif
#if defined(GB_HAS_TANGENT) || defined(GB_MOVED)
    hit.tangent = gb_in.tangent;
#endif
#if defined(GB_HAS_COLOR) || defined(GB_TINTED) || defined(GB_MOVED)
    hit.color = gb_in.color;
#endif
#ifdef GB_INSTANCE_COLOR
    hit.color.rgb *= gb_in.instance_color;
#endif
    hit.uv = gb_in.uv;
    hit.uv2 = gb_in.uv2;
    hit.front_facing = gl_FrontFacing;
    hit.primitive = gb_in.ids.x;
    hit.object_id = gb_in.ids.y;
    hit.item = gb_in.ids.z;
    return hit;
}
