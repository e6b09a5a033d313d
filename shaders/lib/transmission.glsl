// Light that passes through a thin surface, as in KHR_materials_transmission: unbent, but spread by roughness.
#include "lib/indirect.glsl"
#include "lib/material.glsl"

#ifdef GB_TRANSMISSIVE
uniform sampler2D gb_behind;

// Four taps at the corners of a mip's texel. Half of the variance is theirs, and half the mip's.
vec3 gb_blurred_behind(vec2 pixel, float sigma) {
    float spread = 0.7 * sigma, level = log2(max(2.0 * spread, 1.0));
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 4; i++) {
        vec2 corner = vec2(i & 1, i >> 1) * 2.0 - 1.0;
        sum += textureLod(gb_behind, (pixel + spread * corner) / gb_resolution, level).rgb;
    }
    return 0.25 * sum;
}

// A microfacet turns a ray by about its slope times (ior - 1). How far that moves it on the screen depends on what it
// then hits, so a typical distance stands in.
vec3 gb_transmitted(Surface s, gb_Point p) {
    float angle = p.roughness * p.roughness * gb_saturate(abs(gb_material.ior - 1.0));
    vec3 behind = gb_blurred_behind(gl_FragCoord.xy, 0.25 * gb_picture_height * angle);
    return behind * p.diffuse * (1.0 - gb_specular_albedo(p)) * s.transmission;
}
#endif
