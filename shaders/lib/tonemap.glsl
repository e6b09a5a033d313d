// From radiance to the display.
#include "lib/common.glsl"
#include "lib/frame.glsl"

// Khronos PBR Neutral.
vec3 gb_neutral(vec3 c) {
    float least = min(c.r, min(c.g, c.b));
    c -= least < 0.08 ? least - 6.25 * least * least : 0.04;
    float peak = gb_largest(c), new_peak = 1.0 - 0.0576 / (peak - 0.52);
    return peak < 0.76 ? c : mix(vec3(new_peak), c * (new_peak / peak), 1.0 / (0.15 * (peak - new_peak) + 1.0));
}

// Stephen Hill's fit of the ACES reference and output transforms, brightened to keep mid-grey near its place.
vec3 gb_aces(vec3 c) {
    c = min(c / 0.6, 1e6) * mat3(0.59719, 0.35458, 0.04823, 0.07600, 0.90834, 0.01566, 0.02840, 0.13383, 0.83777);
    c = (c * (c + 0.0245786) - 0.000090537) / (c * (0.983729 * c + 0.4329510) + 0.238081);
    return gb_saturate(c * mat3(1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605, -0.00327, -0.07276, 1.07602));
}

// A polynomial in the fourth root is within 0.002 of a byte's step of the sRGB curve, at a third of pow's cost.
vec3 gb_encode_srgb(vec3 linear) {
    linear = gb_saturate(linear);
    vec3 t = sqrt(sqrt(linear));
    vec3 curve = ((((-0.06539435 * t + 0.28102575) * t - 0.56746858) * t + 1.24983555) * t + 0.16347774) * t - 0.06148123;
    return mix(curve, 12.92 * linear, lessThanEqual(linear, vec3(0.0031308)));
}

// `hdr` is radiance over the background, and coverage. The background skips exposure and the curve, so it is taken out
// and put back. Light with no coverage, such as bloom, counts as covering in proportion to its strength.
vec3 gb_display_color(vec4 hdr, ivec2 pixel) {
#if !defined(GB_CURVE) && !defined(GB_EXPOSED)
    return hdr.rgb;
#else
    vec3 behind = gb_background(pixel) * (1.0 - hdr.a), own = hdr.rgb - behind;
    vec3 exposed = max(own, 0.0) * gb_exposure;
#if defined(GB_CURVE) && defined(GB_SKY)
    exposed = GB_CURVE(exposed);
#elif defined(GB_CURVE)
    float coverage = clamp(max(hdr.a, gb_largest(exposed)), 1e-6, 1.0);
    exposed = GB_CURVE(exposed / coverage) * coverage;
#endif
    return behind + exposed + min(own, 0.0);
#endif
}

vec4 gb_display(vec4 hdr, ivec2 pixel) { return vec4(gb_encode_srgb(gb_display_color(hdr, pixel)), hdr.a); }
