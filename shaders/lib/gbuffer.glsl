// The G-buffer's layouts.
//
// Open: four targets and a stencil buffer.
//   rt0 diffuse, occlusion | rt1 F0, smoothness | rt2 normal × 0.5 + 0.5 | rt3 emission, as 2^-c with GB_LDR
// Packed: four words, two in rt0 and two in rt1, which a software device draws into faster than into one wide target.
// The normal is octahedral in 2 × 20 bits; a highlight at roughness 0.05 needs that many. Colours are 12-bit square roots.
//   x normal.x, roughness | y normal.y, F0.r | z diffuse.r, diffuse.g, F0.b's high 8 | w diffuse.b, F0.g, F0.b's low 4,
//   the stencil's high 4. If any surface has emission or occlusion, rt3 holds those.
#include "lib/surface.glsl"
#include "lib/unpack.glsl"
#include "lib/view.glsl"

const uint GB_STENCIL_LIT = 128u, GB_STENCIL_FORWARD = 32u, GB_STENCIL_UNSHADOWED = 16u;

struct gb_Stored {
    vec3 diffuse, specular, emission, normal;
    vec3 encoded_normal;
    float roughness, occlusion;
    uint stencil;
};

uvec4 gb_pack(gb_Stored s) {
    vec3 n = s.normal, size = abs(n);
    vec2 folded = mix(-(size.xy + size.z), size.xy + size.z, greaterThanEqual(n.xy, vec2(0.0)));
    ivec2 normal = ivec2(round((n.z < 0.0 ? folded : n.xy) * (GB_STEPS_19 / max(size.x + size.y + size.z, 1e-20))));
    ivec3 d = ivec3(sqrt(s.diffuse) * GB_STEPS_12 + 0.5), f = ivec3(sqrt(s.specular) * GB_STEPS_12 + 0.5);
    return uvec4(normal.x << 12 | int(s.roughness * GB_STEPS_12 + 0.5), normal.y << 12 | f.r,
                 d.r << 20 | d.g << 8 | f.b >> 4, d.b << 20 | f.g << 8 | (f.b & 15) << 4 | int(s.stencil >> 4));
}

gb_Stored gb_unpack(uvec4 w) {
    gb_Stored s;
    s.normal = normalize(vec3(gb_unpack_normal(w, 0), gb_unpack_normal(w, 1), gb_unpack_normal(w, 2)));
    s.encoded_normal = s.normal * 0.5 + 0.5;
    s.diffuse = vec3(gb_unpack_diffuse(w, 0), gb_unpack_diffuse(w, 1), gb_unpack_diffuse(w, 2));
    s.specular = vec3(gb_unpack_specular(w, 0), gb_unpack_specular(w, 1), gb_unpack_specular(w, 2));
    s.roughness = gb_unpack_roughness(w);
    s.stencil = gb_unpack_stencil(w);
    s.emission = vec3(0.0);
    s.occlusion = 1.0;
    return s;
}

#ifdef GB_LDR
vec3 gb_encode_emission(vec3 emission) { return exp2(-emission); }
vec3 gb_decode_emission(vec3 encoded) { return abs(log2(max(encoded, 0.5 / 1023.0))); }
#else
vec3 gb_encode_emission(vec3 emission) { return emission; }
vec3 gb_decode_emission(vec3 encoded) { return encoded; }
#endif

uniform sampler2D gb_raw_depth_buffer, gb_rt3_buffer;

// 0 where the pixel is empty, and the other buffers are undefined.
float gb_load_raw_depth(ivec2 pixel) { return texelFetch(gb_raw_depth_buffer, pixel, 0).x; }

#ifdef GB_PACKED
layout(rg32ui) readonly uniform uimage2D gb_rt0_buffer, gb_rt1_buffer;

gb_Stored gb_load(ivec2 pixel) {
    gb_Stored s = gb_unpack(uvec4(imageLoad(gb_rt0_buffer, pixel).xy, imageLoad(gb_rt1_buffer, pixel).xy));
#ifdef GB_HAS_RT3
    vec4 rt3 = texelFetch(gb_rt3_buffer, pixel, 0);
    s.emission = rt3.rgb;
    s.occlusion = rt3.a;
#endif
    return s;
}
#else
uniform sampler2D gb_rt0_buffer, gb_rt1_buffer, gb_rt2_buffer;
uniform usampler2D gb_stencil_buffer;

gb_Stored gb_load(ivec2 pixel) {
    vec4 rt0 = texelFetch(gb_rt0_buffer, pixel, 0), rt1 = texelFetch(gb_rt1_buffer, pixel, 0);
    vec3 rt2 = texelFetch(gb_rt2_buffer, pixel, 0).xyz, rt3 = texelFetch(gb_rt3_buffer, pixel, 0).rgb;
    return gb_Stored(rt0.rgb, rt1.rgb, gb_decode_emission(rt3), gb_normalize(rt2 * 2.0 - 1.0), rt2, 1.0 - rt1.a, rt0.a,
                     texelFetch(gb_stencil_buffer, pixel, 0).x);
}
#endif

// Whether anything lights it, deferred or forward.
bool gb_is_shaded(gb_Stored s) { return (s.stencil & (GB_STENCIL_LIT | GB_STENCIL_FORWARD)) != 0u; }

gb_Point gb_stored_point(gb_Stored s, ivec2 pixel, vec3 relative) {
    return gb_Point(pixel, relative, s.normal, gb_towards_eye(relative), s.diffuse, s.specular, s.roughness, s.occlusion,
                    (s.stencil & GB_STENCIL_UNSHADOWED) == 0u);
}
