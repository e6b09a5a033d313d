// Directional, point and spot lights, in glTF's units.
#pragma once

#include "scene/node.h"

typedef enum { GB_LIGHT_DIRECTIONAL, GB_LIGHT_POINT, GB_LIGHT_SPOT } gb_light_type;
typedef enum { GB_IMPORTANCE_AUTO, GB_IMPORTANT, GB_NOT_IMPORTANT } gb_importance;

typedef struct {
    gb_object base;
    gb_vec3 position, direction, color;
    double intensity;
    double range; // NaN if unlimited
    double inner_degrees, outer_degrees;
    bool shadows;
    int shadow_resolution, cascades;
    int importance; // gb_importance
    gb_mat4 transform;
    gb_node *parent;
} gb_light;

extern const gb_class gb_directional_light_class, gb_point_light_class, gb_spot_light_class;

// A light in the world.
typedef struct {
    gb_light_type type;
    gb_vec3 position, direction;
    gb_vec3 radiance; // colour × intensity
    double range;     // may be infinite
    double cos_inner, cos_outer;
    gb_importance importance;
    int shadow_slot;        // counts the lights with shadows; -1 without
    const gb_light *source; // NULL for the studio's lights
} gb_placed_light;

gb_placed_light gb_place_light(const gb_light *light, const gb_mat4 *parent_world);
// A qsort order that depends only on the lights' values: shadowed first, then by type, then brightest first.
int gb_compare_lights(const void *a, const void *b);

static inline bool gb_light_has_shadows(const gb_placed_light *light) {
    return light->source && light->source->shadows;
}

static inline double gb_luminance(gb_vec3 color) {
    return gb_dot(color, (gb_vec3){0.2126, 0.7152, 0.0722});
}
