// Finds where the pixel's ray meets a distance field: by marching, or from what the prepass stored.
#include "geometry/march.glsl"

flat in ivec2 gb_sdf_ids; // object and item
flat in vec3 gb_sdf_tint;

#ifdef GB_STORES_HITS
layout(location = 0) out uvec4 gb_prepass_hit;
#endif
uniform usampler2D gb_prepass_hits_buffer;
uniform sampler2D gb_sdf_scene_depth;

uvec4 gb_pack_march(gb_March march) {
    return uvec4(gb_sdf_ids.y + 1, march.steps << 2 | int(march.is_inside) << 1 | int(march.is_cap),
                 floatBitsToUint(vec2(march.depth, march.distance)));
}

gb_March gb_unpack_march(uvec4 w) {
    return gb_March(int(w.x) == gb_sdf_ids.y + 1, (w.y & 2u) != 0u, (w.y & 1u) != 0u, int(w.y >> 2), uintBitsToFloat(w.z), uintBitsToFloat(w.w));
}

#ifdef GB_WATCHES_LOOPS
writeonly uniform image2D gb_loops_were_cut;
uniform int gb_probe_trips; // 2, unknown to the compiler

// Once llvmpipe's budget of iterations is spent, every later loop runs just once.
void gb_check_loops() {
    int trips = gb_probe_trips, done = 0;
    do done++;
    while (done < trips);
    if (done < trips) imageStore(gb_loops_were_cut, ivec2(0), vec4(1.0));
}

// Hooks and lights loop too, so the check is made again after the main function that follows this file.
void gb_surface_main();
void main() {
    gb_surface_main();
    gb_check_loops();
}
#define main gb_surface_main
#else
void gb_check_loops() {}
#endif

vec3 gb_sdf_normal(gb_Ray ray, gb_Span span, gb_March march, vec3 p) {
    vec3 cap_normal = gb_normal_matrix * (march.is_inside ? span.exit_normal : span.entry_normal);
    vec3 gradient = gb_field_gradient(p, march.depth, march.is_hit && !march.is_cap);
    vec3 normal = march.is_cap ? cap_normal : gb_from_field_normal(gradient);
    // A field may be flat there, or not a number.
    bool is_usable = !any(isnan(normal)) && !any(isinf(normal));
    normal = is_usable ? normal : march.is_inside ? ray.direction : -ray.direction;
    return gb_normalize(normal / gb_largest(abs(normal)));
}

// What is `precise` comes out the same in every pass, whatever else the pass computes.
gb_Hit gb_find_hit() {
    gb_Ray ray = gb_fragment_ray();
#ifdef GB_STOPS_AT_SCENE
    float scene_depth = texelFetch(gb_sdf_scene_depth, ivec2(gl_FragCoord.xy), 0).x;
    if (scene_depth > 0.0) ray.far = gb_linear_depth(scene_depth);
#endif
    gb_Span span = gb_span_of(ray);
#ifdef GB_LOADS_HITS
    gb_March march = gb_unpack_march(texelFetch(gb_prepass_hits_buffer, ivec2(gl_FragCoord.xy), 0));
#else
    precise gb_March march = gb_march(ray, span);
#endif
#ifdef GB_STORES_HITS
    gb_prepass_hit = gb_pack_march(march);
#endif
    precise vec3 relative = ray.start + march.depth * ray.direction, p = gb_to_field(vec4(relative, 1.0));
    gb_Hit hit = gb_blank_hit();
#if defined(GB_FOR_DEPTH) && !defined(GB_MATERIAL)
    const vec3 normal = vec3(0.0);
#else
    precise vec3 normal = gb_sdf_normal(ray, span, march, p);
#endif
    hit.face_normal = hit.normal = normal;
    hit.raw_depth = gb_write_depth(ray, march.depth, normal);
    hit.local_position = p;
    hit.uv = hit.uv2 = gb_spherical_uv(p);
    hit.color.rgb = gb_sdf_tint;
    hit.front_facing = !march.is_inside;
    hit.object_id = gb_sdf_ids.x;
    hit.item = gb_sdf_ids.y;
    hit.march_steps = march.steps;
    hit.march_length = gb_ray_distance(relative, march.depth);
    hit.march_distance = march.distance;
    gb_check_loops();
    gb_miss_if(!march.is_hit || !(march.depth < ray.far));
    return hit;
}
