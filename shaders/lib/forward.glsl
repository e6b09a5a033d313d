// Lights a surface where it is drawn.
#include "lib/indirect.glsl"
#include "lib/lights.glsl"
#include "lib/material.glsl"
#include "lib/transmission.glsl"
#include "lib/vertex_light.glsl"

#ifdef GB_FOR_SHADING
vec3 gb_shade(Surface s, gb_Point p) {
#ifdef GB_UNLIT
    return s.emission;
#else
#ifdef GB_LIGHTING_HOOK
    gb_hooked_surface = s;
#endif
    vec3 radiance = s.emission;
#ifdef GB_TRANSMISSIVE
    radiance += gb_transmitted(s, p);
    p.diffuse *= 1.0 - s.transmission;
#endif
#if defined(GB_ADDS_LIGHT)
    return gb_direct_light(p);
#elif defined(GB_VERTEX_LIT) // it has no highlights, so a metal shows its colour as paint would
    return radiance + (p.diffuse + s.color * s.metallic) * gb_cheap_light(p, s.front_facing);
#else
#ifdef GB_VERTEX_LAMPS
    radiance += p.diffuse * gb_cheap_light(p, s.front_facing);
#endif
    return radiance + gb_direct_light(p) + gb_indirect_diffuse(p) + gb_indirect_specular(p);
#endif
#endif
}
#endif
