// The fragment stage of every geometry and material: it finds the hit, makes the surface, and writes what the pass wants.
#include "lib/forward.glsl"
#include "lib/gbuffer.glsl"
#include "lib/labels.glsl"
#include "lib/material.glsl"

#ifdef GB_FOR_SHADING
layout(location = 0) out vec4 gb_hdr;
#endif
#if defined(GB_LOCATION_rt0) && defined(GB_PACKED)
layout(location = GB_LOCATION_rt0) out uvec2 gb_rt0;
layout(location = GB_LOCATION_rt1) out uvec2 gb_rt1;
#elif defined(GB_LOCATION_rt0)
layout(location = GB_LOCATION_rt0) out vec4 gb_rt0;
layout(location = GB_LOCATION_rt1) out vec4 gb_rt1;
layout(location = GB_LOCATION_rt2) out vec4 gb_rt2;
#endif
#ifdef GB_LOCATION_rt3
layout(location = GB_LOCATION_rt3) out vec4 gb_rt3;
#endif

uint gb_stencil() {
#if defined(GB_UNLIT)
    uint stencil = 0u;
#elif defined(GB_FORWARD_SHADED)
    uint stencil = GB_STENCIL_FORWARD;
#else
    uint stencil = GB_STENCIL_LIT;
#endif
#if defined(GB_UNSHADOWED) && !defined(GB_UNLIT)
    stencil |= GB_STENCIL_UNSHADOWED;
#endif
    return stencil;
}

gb_Stored gb_to_store(Surface s) {
    return gb_Stored(gb_saturate(s.color * (1.0 - s.metallic)), gb_saturate(mix(s.specular, s.color, s.metallic)), s.emission,
                     s.normal, s.normal * 0.5 + 0.5, gb_saturate(s.roughness), s.occlusion, gb_stencil());
}

void gb_write_gbuffer(gb_Stored stored) {
#if defined(GB_LOCATION_rt0) && defined(GB_PACKED)
    uvec4 words = gb_pack(stored);
    gb_rt0 = words.xy;
    gb_rt1 = words.zw;
#ifdef GB_LOCATION_rt3
    gb_rt3 = vec4(stored.emission, stored.occlusion);
#endif
#elif defined(GB_LOCATION_rt0)
    gb_rt0 = vec4(stored.diffuse, stored.occlusion);
    gb_rt1 = vec4(stored.specular, 1.0 - stored.roughness);
    gb_rt2 = vec4(stored.encoded_normal, 1.0);
    gb_rt3 = vec4(gb_encode_emission(stored.emission), 1.0);
#endif
}

// Premultiplied.
vec4 gb_with_coverage(vec3 radiance, float alpha) {
#if defined(GB_BLENDED)
    return vec4(radiance, 1.0) * gb_saturate(alpha);
#elif defined(GB_ADDITIVE)
    return vec4(radiance * alpha, 0.0);
#else
    return vec4(radiance, 1.0);
#endif
}

void main() {
    gb_Hit hit = gb_find_hit();
    gb_write_labels(hit);
#ifdef GB_MATERIAL
    float depth = gb_linear_depth(hit.raw_depth);
    vec3 relative = gb_relative_position(gl_FragCoord.xy, depth);
    Surface s = gb_make_surface(hit, relative, depth);
    gb_drop_miss();
#if defined(GB_MASKED)
    if (s.alpha < gb_material.alpha_cutoff) discard;
#elif defined(GB_BLENDED) || defined(GB_ADDITIVE)
    if (s.alpha <= 0.0) discard;
#endif
    gb_Stored stored = gb_to_store(s);
    gb_write_gbuffer(stored);
#ifdef GB_FOR_SHADING
    gb_hdr = gb_with_coverage(gb_shade(s, gb_stored_point(stored, ivec2(gl_FragCoord.xy), relative)), s.alpha);
#endif
#endif
}
