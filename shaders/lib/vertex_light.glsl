// The cheap tiers of forward lighting: Lambert lights that are worked out at vertices, and harmonics.
#include "lib/frame.glsl"
#include "lib/surface.glsl"
#include "lib/view.glsl"

#ifdef GB_FRAGMENT_STAGE
#define GB_LIGHT_VARYING in
#else
#define GB_LIGHT_VARYING out
#endif

#if defined(GB_VERTEX_LAMPS) || defined(GB_USER_CODE) // only these programs should pay for compiling it
#include "lib/lights.glsl"
#endif

#if defined(GB_VERTEX_LAMPS) && !(defined(GB_VERTEX_STAGE) && defined(GB_GEOMETRY_HOOK))
layout(std140, binding = 7) uniform gb_TierBlock {
    vec3 gb_lamp_sh[9];
    gb_Lamp gb_vertex_lamps[GB_VERTEX_LAMPS];
};

// Towards a lamp, as long as its light is strong.
vec3 gb_lamp_vector(int i, vec3 relative) {
    gb_Lamp lamp = gb_vertex_lamps[i];
    lamp.radiance.rgb = vec3(1.0 / GB_PI);
    Light light = gb_arriving_light(lamp, relative * lamp.position.w, true, true, true, 1.0);
    return light.direction * light.color.r;
}

vec3 gb_lambert(int i, vec3 vector, vec3 normal) { return gb_vertex_lamps[i].radiance.rgb * max(dot(vector, normal), 0.0); }

vec3 gb_harmonic_light(vec3 normal) {
#ifdef GB_VERTEX_LIT
    return gb_evaluate_sh(gb_lamp_sh, normal) + gb_sh(normal);
#else
    return gb_evaluate_sh(gb_lamp_sh, normal);
#endif
}

vec3 gb_lamp_light(vec3 relative, vec3 normal) {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < GB_VERTEX_LAMPS; i++) sum += gb_lambert(i, gb_lamp_vector(i, relative), normal);
    return sum;
}

// gb_cheap_light is what a white diffuse surface gives back of these tiers.
#if !defined(GB_LIGHTS_AT_VERTICES)
// The vertices of a sprite or a marched box are not on its surface.
void gb_light_vertex(vec3 relative, vec3 normal) {}
vec3 gb_cheap_light(gb_Point p, bool is_front) { return gb_lamp_light(p.relative, p.normal) + gb_harmonic_light(p.normal); }

#elif defined(GB_HAS_NORMAL) || defined(GB_GEOMETRY_HOOK)
GB_LIGHT_VARYING vec3 gb_front_light, gb_back_light;

#ifdef GB_VERTEX_LIT
#define GB_HARMONICS_AT_VERTICES 1.0
#else
#define GB_HARMONICS_AT_VERTICES 0.0
#endif

#ifdef GB_FRAGMENT_STAGE
vec3 gb_cheap_light(gb_Point p, bool is_front) {
    return mix(gb_back_light, gb_front_light, bvec3(is_front)) + (1.0 - GB_HARMONICS_AT_VERTICES) * gb_harmonic_light(p.normal);
}
#else
void gb_light_vertex(vec3 relative, vec3 normal) {
    normal = gb_normalize(normal);
    gb_front_light = gb_lamp_light(relative, normal) + GB_HARMONICS_AT_VERTICES * gb_harmonic_light(normal);
    gb_back_light = gb_lamp_light(relative, -normal) + GB_HARMONICS_AT_VERTICES * gb_harmonic_light(-normal);
}
#endif

#else
// The vertices of a flat mesh are shared by faces with different normals, so the normal is applied afterwards.
GB_LIGHT_VARYING vec3 gb_lamp_vectors[GB_VERTEX_LAMPS];

#ifdef GB_FRAGMENT_STAGE
vec3 gb_cheap_light(gb_Point p, bool is_front) {
    vec3 sum = gb_harmonic_light(p.normal);
    for (int i = 0; i < GB_VERTEX_LAMPS; i++) sum += gb_lambert(i, gb_lamp_vectors[i], p.normal);
    return sum;
}
#else
void gb_light_vertex(vec3 relative, vec3 normal) {
    for (int i = 0; i < GB_VERTEX_LAMPS; i++) gb_lamp_vectors[i] = gb_lamp_vector(i, relative);
}
#endif
#endif

#else
// Every kind of geometry calls this for each vertex.
void gb_light_vertex(vec3 relative, vec3 normal) {}
#endif
