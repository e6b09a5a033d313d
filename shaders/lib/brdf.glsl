// The BRDF of glTF 2.0 (its Appendix B), in diffuse and specular form.
#include "lib/common.glsl"
#include "lib/surface.glsl"

// Below this a punctual light's highlight falls between pixels.
const float GB_LEAST_ROUGHNESS = 0.045;

// Schlick 1994.
vec3 gb_fresnel(vec3 f0, float cosine) {
    float w = 1.0 - cosine, w2 = w * w;
    return f0 + (1.0 - f0) * (w2 * w2 * w);
}

// The denominator of the GGX distribution (Walter et al. 2007), without pi. It takes the squares of the half vector's
// parts across and along the normal, since 1 - cosine² has no digits left inside a sharp highlight.
float gb_ggx_denominator(float across2, float along2, float alpha2) {
    float d = across2 + alpha2 * along2;
    return d * d;
}

// The reciprocal of the height-correlated Smith visibility (Heitz 2014), without its 0.5.
float gb_smith_denominator(float nl, float nv, float alpha2) {
    return nv * sqrt(alpha2 + (1.0 - alpha2) * nl * nl) + nl * sqrt(alpha2 + (1.0 - alpha2) * nv * nv);
}

// The colourless part of the BRDF for one light.
struct gb_Lobe {
    float nl, vh;
    float numerator, denominator; // of D × Vis × pi
};

// For a unit vector towards the light.
gb_Lobe gb_lobe(gb_Point p, vec3 light) {
    float roughness = max(p.roughness, GB_LEAST_ROUGHNESS), alpha = roughness * roughness, alpha2 = alpha * alpha;
    float signed_nl = dot(p.normal, light), signed_nv = dot(p.normal, p.view), nl = max(signed_nl, 0.0);
    // The half vector, not normalised, along the normal and across it.
    float along = signed_nl + signed_nv;
    vec3 across = light + p.view - p.normal * along;
    float across2 = dot(across, across), length2 = across2 + along * along;
    return gb_Lobe(nl, 0.5 * sqrt(length2), mix(0.0, 0.5 * alpha2 * length2 * length2, along > 0.0),
                   gb_ggx_denominator(across2, along * along, alpha2) * gb_smith_denominator(nl, abs(signed_nv), alpha2));
}

// The BRDF times the cosine.
vec3 gb_reflectance(gb_Point p, gb_Lobe lobe) {
    float specular = lobe.numerator / max(lobe.denominator, 1e-30);
    return (p.diffuse + gb_fresnel(p.specular, lobe.vh) * (specular - p.diffuse)) * (lobe.nl * (1.0 / GB_PI));
}
