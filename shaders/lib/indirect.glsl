// Indirect light: ambient, environment, studio and probes.
#include "lib/brdf.glsl"
#include "lib/frame.glsl"
#include "lib/panorama.glsl"
#include "lib/radiance_map.glsl"
#include "lib/view.glsl"

// The share of light from all around that is reflected specularly, with the energy that single scattering loses put
// back. The polynomials are least-squares fits to integrals of lib/brdf.glsl, and the result is within 0.03 of those.
vec3 gb_specular_albedo(gb_Point p) {
    float nv = min(abs(dot(p.normal, p.view)), 1.0), r = p.roughness, alpha = r * r;
    float t = alpha / (alpha + nv + 1e-6), c = 1.0 - nv, w = c * c * c * c * c;
    float kept = 1.0 + 0.0458 * r - 0.1483 * alpha * alpha + nv * nv * (0.3427 * alpha - 3.3254 * t * t) + t * (0.2852 * t * t * w - 0.2602);
    float fresnel = w * (1.0 + t * (0.9717 * alpha - 2.8554 - 0.6939 * nv * t) + r * (1.3624 - 0.8277 * alpha) +
                         w * (1.5183 * alpha + t * (2.8538 - 3.9823 * r)));
    return mix(p.specular, vec3(1.0), gb_saturate(fresnel)) * mix(p.specular, vec3(1.0), gb_saturate(kept));
}

#if defined(GB_SCREEN_OCCLUSION) && (defined(GB_FRAGMENT_STAGE) || defined(GB_COMPUTE_STAGE))
uniform sampler2D gb_ambient_occlusion_buffer;
float gb_openness(gb_Point p) { return p.occlusion * texelFetch(gb_ambient_occlusion_buffer, p.pixel, 0).x; }
#else
float gb_openness(gb_Point p) { return p.occlusion; }
#endif

// What is infinitely far away in a unit direction, blurred by a roughness.
#if defined(GB_ENVIRONMENT)
uniform sampler2D gb_environment_map;
uniform vec3 gb_environment; // the cosine and sine of its rotation, and its intensity
uniform vec3 gb_ambient;

vec3 gb_distant(vec3 d, float roughness) {
    return gb_sample_radiance(gb_environment_map, gb_unturn(d, gb_environment.xy), roughness).rgb * gb_environment.z + gb_ambient;
}
#elif defined(GB_STUDIO)
uniform vec3 gb_studio; // the radiance of its floor and dome, and 1 - the cosine of a soft box's radius
uniform vec3 gb_studio_up;
uniform vec4 gb_studio_key, gb_studio_fill, gb_studio_rim; // direction and radiance

// A disc whose edge softens, and which then spreads, keeping its energy.
float gb_soft_box(vec4 box, vec3 d, float size, float sharpness) {
    float x = gb_saturate(0.5 + (size - 1.0 + dot(box.xyz, d)) * sharpness);
    return box.w * x * x * (3.0 - 2.0 * x);
}

vec3 gb_distant(vec3 d, float roughness) {
    float alpha = roughness * roughness, size = gb_studio.z + 2.0 * alpha * alpha;
    float sharpness = 0.5 / (size * min(0.4 + 6.0 * alpha, 1.0)), height = dot(d, gb_studio_up);
    float boxes = gb_soft_box(gb_studio_key, d, size, sharpness) + gb_soft_box(gb_studio_fill, d, size, sharpness) +
                  gb_soft_box(gb_studio_rim, d, size, sharpness);
    float dome = 0.5 + 0.5 * height * inversesqrt(height * height + 0.002 + 4.0 * alpha * alpha);
    // The diffuse light is what the roughest surface mirrors. A little of it also shades the flat dome and floor.
    return mix(vec3(mix(gb_studio.x, gb_studio.y, dome) + boxes * gb_studio.z / size), gb_sh(d), 0.25 + 0.75 * alpha);
}
#else
vec3 gb_distant(vec3 d, float roughness) { return gb_ambient_sh[0]; }
#endif

#ifdef GB_EACH_PROBE
struct gb_Probe {
    vec3 position;
    float margin; // within this of the box it has its full weight
    vec3 low;
    float fade; // 1 / the blend distance
    vec3 high;
};

layout(std140, binding = 6) uniform gb_ProbeBlock { gb_Probe gb_probes[GB_PROBE_COUNT]; };
uniform sampler2D gb_probe_map_0, gb_probe_map_1, gb_probe_map_2, gb_probe_map_3, gb_probe_map_4, gb_probe_map_5,
    gb_probe_map_6, gb_probe_map_7;

// Blends a probe over what lies under it. Where it saw nothing, the distance shows through.
vec3 gb_over_probe(vec3 under, gb_Probe probe, sampler2D map, gb_Point p, vec3 d, vec3 distant) {
    vec3 ahead = mix(probe.low - p.relative, p.relative - probe.high, greaterThanEqual(d, vec3(0.0)));
    vec3 steps = max(-ahead, 0.0) / max(abs(d), 1e-12);
    vec3 towards = p.relative - probe.position + d * min(steps.x, min(steps.y, steps.z));
    vec4 seen = gb_sample_radiance(map, towards * vec3(1.0, 1.0, -1.0), p.roughness); // GL's cubes are left-handed
    float outside = distance(p.relative, clamp(p.relative, probe.low, probe.high));
    return mix(under, seen.rgb + distant * gb_saturate(1.0 - seen.a), gb_saturate(1.0 - (outside - probe.margin) * probe.fade));
}

#define GB_BLEND_PROBE(i) radiance = gb_over_probe(radiance, gb_probes[i], gb_probe_map_##i, p, d, distant);
#else
#define GB_EACH_PROBE(X)
#endif

#ifdef GB_INDIRECT
// The radiance that a surface mirrors, blurred by its roughness. A rough lobe leans towards the normal.
vec3 gb_surroundings(gb_Point p) {
    vec3 d = gb_normalize(mix(reflect(-p.view, p.normal), p.normal, p.roughness * p.roughness));
    vec3 distant = gb_distant(d, p.roughness), radiance = distant;
    GB_EACH_PROBE(GB_BLEND_PROBE)
    return radiance;
}

#if defined(GB_ENVIRONMENT) || defined(GB_STUDIO)
vec3 gb_irradiance(gb_Point p) { return gb_sh(p.normal); }
#else
vec3 gb_irradiance(gb_Point p) { return gb_ambient_sh[0]; }
#endif

vec3 gb_indirect_diffuse(gb_Point p) { return p.diffuse * (1.0 - gb_specular_albedo(p)) * gb_irradiance(p) * gb_openness(p); }
vec3 gb_indirect_specular(gb_Point p) { return gb_surroundings(p) * gb_specular_albedo(p) * gb_openness(p); }
#else
vec3 gb_surroundings(gb_Point p) { return vec3(0.0); }
vec3 gb_indirect_diffuse(gb_Point p) { return vec3(0.0); }
vec3 gb_indirect_specular(gb_Point p) { return vec3(0.0); }
#endif
