// Meets the pixel's ray with a sphere in the node's own axes, so that a stretched node gives an exact ellipsoid.
#include "geometry/sphere_varyings.glsl"
#include "geometry/splats.glsl"
#include "geometry/traced.glsl"

#ifdef GB_SPLATTED
struct GB_SPHERE_MEMBERS(gb_Sphere, ) gb_in;

void gb_fetch_sphere() {
    int index = gb_splatted_index();
    gb_Anchor sphere = gb_read_anchor(max(index, 0));
    gb_in = gb_Sphere(vec4(sphere.relative, sphere.radius), sphere.local_position, sphere.color, ivec3(index, gb_ids));
}
#else
in GB_SPHERE_VARYINGS gb_in;

void gb_fetch_sphere() {}
#endif

uniform mat3 gb_axes_to_local;
uniform bool gb_shows_inside;

gb_Hit gb_find_hit() {
    gb_fetch_sphere();
    gb_Ray ray = gb_fragment_ray();
    // Working from the ray's closest point keeps the precision that the usual discriminant loses on far spheres.
    vec3 start = gb_axes_to_local * (ray.start - gb_in.sphere.xyz), direction = gb_axes_to_local * ray.direction;
    float radius = gb_in.sphere.w, slowness = 1.0 / dot(direction, direction);
    float middle = -dot(start, direction) * slowness;
    vec3 closest = start + middle * direction;
    float clearance = radius * radius - dot(closest, closest), half_chord = sqrt(max(clearance, 0.0) * slowness);
    bool is_outside = middle - half_chord >= ray.near;
    float offset = is_outside ? -half_chord : half_chord;
    precise float depth = middle + offset;
    vec3 outward = closest + offset * direction;

    gb_Hit hit = gb_blank_hit();
    hit.face_normal = hit.normal = gb_normalize(outward / radius * gb_axes_to_local);
    hit.raw_depth = gb_write_depth(ray, depth, hit.normal);
    hit.local_position = gb_in.local_center + outward;
    hit.uv = hit.uv2 = gb_spherical_uv(outward);
    hit.color = gb_in.color;
    hit.front_facing = is_outside;
    hit.primitive = gb_in.ids.x;
    hit.object_id = gb_in.ids.y;
    hit.item = gb_in.ids.z;
#ifdef GB_SPLATTED
    gb_miss_if(hit.primitive < 0);
#else
    gb_miss_if(!(clearance >= 0.0 && depth >= ray.near && depth < ray.far && (is_outside || gb_shows_inside)));
#endif
    return hit;
}
