// Indirect light: ambient, environment and probes.
#include "lib/brdf.glsl"
#include "lib/frame.glsl"
#include "lib/view.glsl"

// The share of light from all around that is reflected specularly: Karis's fit of the split sum, with the energy that
// single scattering loses put back.
vec3 gb_specular_albedo(gb_Point p) {
    float smoothness = 1.0 - p.roughness;
    float m = smoothness * min(smoothness * smoothness, exp2(-9.28 * abs(dot(p.normal, p.view)))) + 0.0425 - 0.0275 * p.roughness;
    float scale = 1.04 - 0.572 * p.roughness - 1.04 * m, bias = 1.04 * m + 0.022 * p.roughness - 0.04;
    return gb_saturate((p.specular * scale + bias) * (1.0 + p.specular * (1.0 / (scale + bias) - 1.0)));
}

#if defined(GB_SCREEN_OCCLUSION) && !defined(GB_VERTEX_STAGE)
uniform sampler2D gb_ambient_occlusion_buffer;
float gb_openness(gb_Point p) { return p.occlusion * texelFetch(gb_ambient_occlusion_buffer, p.pixel, 0).x; }
#else
float gb_openness(gb_Point p) { return p.occlusion; }
#endif

#ifdef GB_INDIRECT
// The radiance that a surface mirrors, blurred by its roughness.
vec3 gb_surroundings(gb_Point p) { return gb_ambient_sh[0]; }
vec3 gb_indirect_diffuse(gb_Point p) { return p.diffuse * (1.0 - gb_specular_albedo(p)) * gb_ambient_sh[0] * gb_openness(p); }
vec3 gb_indirect_specular(gb_Point p) { return gb_surroundings(p) * gb_specular_albedo(p) * gb_openness(p); }
#else
vec3 gb_indirect_diffuse(gb_Point p) { return vec3(0.0); }
vec3 gb_indirect_specular(gb_Point p) { return vec3(0.0); }
#endif
