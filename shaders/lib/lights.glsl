// Direct light: the one loop of every pipeline and geometry. Falloff and cones are KHR_lights_punctual's.
#include "lib/brdf.glsl"
#include "lib/rows.glsl"
#include "lib/shadows.glsl"

struct gb_Lamp {
    vec4 position; // relative; with w = 0, the direction towards it
    vec4 radiance; // and 1 / range²
    vec4 cone;     // dotted with (direction, 1)
};

// The flags are constants, so that unrolled lights pay only for what they have.
Light gb_arriving_light(gb_Lamp lamp, vec3 relative, bool is_local, bool has_range, bool has_cone, float shadow) {
    if (!is_local) return Light(lamp.position.xyz, lamp.radiance.rgb * shadow, shadow);
    vec3 offset = lamp.position.xyz - relative;
    float distance2 = max(dot(offset, offset), 1e-24), falloff = 1.0 / distance2;
    vec3 direction = offset * (sqrt(distance2) * falloff); // the root and the division can run side by side
    float strength = falloff * shadow;
    float reach = distance2 * lamp.radiance.w, cone = gb_saturate(dot(lamp.cone, vec4(direction, 1.0)));
    if (has_range) strength *= max(1.0 - reach * reach, 0.0);
    if (has_cone) strength *= cone * cone;
    return Light(direction, lamp.radiance.rgb * strength, shadow);
}

#ifdef GB_EACH_LIGHT
layout(std140, binding = 2) uniform gb_LightBlock { gb_Lamp gb_lamps[GB_LIGHT_COUNT]; };

#if defined(GB_LIGHTING_HOOK) && defined(GB_FRAGMENT_STAGE)
Surface gb_hooked_surface;
vec3 lighting(Surface s, Light light);
vec3 gb_reflected(gb_Point p, Light light, gb_Lobe lobe) { return lighting(gb_hooked_surface, light); }
#else
vec3 gb_reflected(gb_Point p, Light light, gb_Lobe lobe) { return gb_reflectance(p, lobe) * light.color; }
#endif

#if defined(GB_SCREEN_SHADOW) && !defined(GB_VERTEX_STAGE)
uniform sampler2D gb_shadow_buffer;
#define GB_SHADOW(slot, lookup) \
    mix(1.0, slot == 0 ? texelFetch(gb_shadow_buffer, p.pixel, 0).x : GB_MAPPED_SHADOW(slot, lookup, p.relative), p.receives_shadows)
#else
#define GB_SHADOW(slot, lookup) mix(1.0, GB_MAPPED_SHADOW(slot, lookup, p.relative), p.receives_shadows)
#endif

#ifdef GB_TILED_LIGHTS
#ifdef GB_COMPUTE_STAGE
#define gb_tile_lists gb_light_tiles_buffer
#else
#define gb_tile_lists gb_forward_tiles_buffer
#endif
uniform isamplerBuffer gb_tile_lists;
uniform samplerBuffer gb_lights_buffer;
uniform ivec3 gb_tiling; // log2 of a tile's size, tiles across, and entries for each

void gb_add_listed_light(gb_Point points[GB_ROWS], gb_Lamp lamp, inout vec3 sums[GB_ROWS]) {
    Light lights[GB_ROWS];
    gb_Lobe lobes[GB_ROWS];
    GB_EACH_ROW(lights[i] = gb_arriving_light(lamp, points[i].relative * lamp.position.w, true, true, true, 1.0))
    GB_EACH_ROW(lobes[i] = gb_lobe(points[i], lights[i].direction))
    GB_EACH_ROW(sums[i] += gb_reflected(points[i], lights[i], lobes[i]))
}

void gb_add_tiled_light(gb_Point points[GB_ROWS], inout vec3 sums[GB_ROWS]) {
    ivec2 tile = points[0].pixel >> gb_tiling.x;
    int entry = (tile.y * gb_tiling.y + tile.x) * gb_tiling.z, last = entry + texelFetch(gb_tile_lists, entry).x;
    int next = texelFetch(gb_tile_lists, min(entry + 1, last)).x; // a turn ahead, so that no turn starts with a wait
    while (entry < last) {
        int at = 4 * next;
        gb_Lamp lamp = gb_Lamp(texelFetch(gb_lights_buffer, at), texelFetch(gb_lights_buffer, at + 1), texelFetch(gb_lights_buffer, at + 2));
        next = texelFetch(gb_tile_lists, min(++entry + 1, last)).x;
        gb_add_listed_light(points, lamp, sums);
    }
}
#else
void gb_add_tiled_light(gb_Point points[GB_ROWS], inout vec3 sums[GB_ROWS]) {}
#endif

#define GB_FIND_LIGHT(i, is_local, has_range, has_cone, shadow) \
    lights[i] = gb_arriving_light(gb_lamps[i], p.relative, is_local != 0, has_range != 0, has_cone != 0, shadow);
#define GB_FIND_LOBE(i, is_local, has_range, has_cone, shadow) lobes[i] = gb_lobe(p, lights[i].direction);
#define GB_ADD_LIGHT(i, is_local, has_range, has_cone, shadow) sum += gb_reflected(p, lights[i], lobes[i]);

// All lights take each step before any takes the next, so that a CPU has work while it waits for roots and divisions.
vec3 gb_add_unrolled_light(gb_Point p, vec3 sum) {
    Light lights[GB_LIGHT_COUNT];
    gb_Lobe lobes[GB_LIGHT_COUNT];
    GB_EACH_LIGHT(GB_FIND_LIGHT)
    GB_EACH_LIGHT(GB_FIND_LOBE)
    GB_EACH_LIGHT(GB_ADD_LIGHT)
    return min(sum, 1e30); // a light on the surface stays finite
}

vec3[GB_ROWS] gb_direct_light(gb_Point points[GB_ROWS]) {
    vec3 sums[GB_ROWS];
    GB_EACH_ROW(sums[i] = vec3(0.0))
    gb_add_tiled_light(points, sums);
    GB_EACH_ROW(sums[i] = gb_add_unrolled_light(points[i], sums[i]))
    return sums;
}

#ifndef GB_IN_PAIRS
vec3 gb_direct_light(gb_Point p) { return gb_direct_light(gb_Point[](p))[0]; }
#endif
#endif
