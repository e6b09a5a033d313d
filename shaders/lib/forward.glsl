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
    return radiance + gb_direct_light(p) + gb_indirect_diffuse(p) + gb_indirect_specular(p);
#endif
}
#endif
