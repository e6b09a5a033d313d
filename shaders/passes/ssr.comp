// Gathers each pixel's reflection from the traces, and puts it in the place of the surroundings' in the picture.
#define GB_MAY_REPEAT_PIXELS
#include "lib/gbuffer.glsl"
#include "lib/indirect.glsl"
#include "lib/kernel.glsl"
#include "lib/lattice.glsl"

uniform sampler2D gb_sharp, gb_glossy;
layout(rgba32f) readonly uniform image2D gb_hdr_buffer;
writeonly uniform image2D gb_destination;

// Radiance times confidence, and confidence.
vec4 gather(gb_Point p, float depth) {
    vec4 sum = vec4(0.0);
#ifdef GB_HAS_SHARP
    sum = texelFetch(gb_sharp, p.pixel, 0);
#endif
#ifdef GB_HAS_GLOSSY
    sum = mix(sum, texelFetch(gb_glossy, p.pixel, 0), smoothstep(GB_MIRROR_ROUGHNESS, 2.0 * GB_MIRROR_ROUGHNESS, p.roughness));
#endif
#ifdef GB_HAS_ROUGH
    vec4 rough = gb_upsample(p.pixel, p.relative, vec4(p.normal, depth));
    sum = mix(sum, rough, bvec4(p.roughness >= GB_COARSE_ROUGHNESS));
#endif
    return sum;
}

void gb_pixel(ivec2 pixel) {
    float raw = gb_load_raw_depth(pixel), depth = gb_linear_depth(raw);
    gb_Stored stored = gb_load(pixel);
    gb_Point p = gb_stored_point(stored, pixel, gb_relative_position(vec2(pixel) + 0.5, depth));
    vec4 reflection = gather(p, depth);
    bool reflects = raw > 0.0 && gb_is_shaded(stored) && reflection.a > 0.0;
#ifdef GB_WRITES_REFLECTION
    imageStore(gb_destination, pixel, reflects ? vec4(reflection.rgb / reflection.a, min(reflection.a, 1.0)) : vec4(0.0));
#else
    reflection.rgb -= reflection.a * gb_surroundings(p);
    vec4 hdr = imageLoad(gb_hdr_buffer, pixel);
    // Rounding must not take away more light than was there.
    vec3 changed = max(hdr.rgb + reflection.rgb * gb_specular_albedo(p) * gb_openness(p), min(hdr.rgb, 0.0));
    imageStore(gb_destination, pixel, vec4(mix(hdr.rgb, changed, bvec3(reflects)), hdr.a));
#endif
}
