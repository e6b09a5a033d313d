#include "scene/light.h"

#include "base/error.h"
#include "base/memory.h"
#include "scene/maxima.h"

static bool settle(gb_object *object) {
    const gb_light *light = (gb_light *)object;
    if (object->class != &gb_point_light_class && !(gb_length(light->direction) > 0))
        return gb_fail(GB_ERROR_VALUE,
                       "direction must not be zero; it is the way the light travels, such as (0, -1, 0)");
    if (object->class != &gb_directional_light_class && light->range == 0)
        return gb_fail(GB_ERROR_VALUE, "range must be above 0, or None for no limit");
    if (object->class == &gb_spot_light_class &&
        (light->inner_degrees > light->outer_degrees || light->outer_degrees == 0))
        return gb_fail(GB_ERROR_VALUE,
                       "outer_degrees (%g) must be above 0 and at least inner_degrees (%g); both are half-angles",
                       light->outer_degrees, light->inner_degrees);
    return gb_check_affine("transform", &light->transform);
}

#define COMMON_FIELDS(default_intensity, default_resolution)                                                       \
    {GB_FIELD(gb_light, color, NUMBERS), .shape = "3", .initial = {1, 1, 1}, .max = GB_HUGE},                      \
        {GB_FIELD(gb_light, intensity, NUMBERS), .initial = {default_intensity}, .max = GB_HUGE},                  \
        {GB_FIELD(gb_light, shadows, FLAG)},                                                                       \
        {GB_FIELD(gb_light, shadow_resolution, INTEGER), .initial = {default_resolution}, .min = 16, .max = 8192}, \
        {GB_FIELD(gb_light, importance, CHOICE), GB_CHOICES("auto", "important", "not_important")},                \
        {GB_FIELD(gb_light, transform, NUMBERS), GB_IDENTITY_MATRIX}, {                                            \
        GB_FIELD(gb_light, parent, OBJECT), GB_CHOICES("node"), .optional = true                                   \
    }
#define DIRECTION_FIELD                                                               \
    {                                                                                 \
        GB_FIELD(gb_light, direction, NUMBERS), .shape = "3", .initial = { 0, 0, -1 } \
    }
#define LOCAL_FIELDS                                                                           \
    {GB_FIELD(gb_light, position, NUMBERS), .shape = "3"}, {                                   \
        GB_FIELD(gb_light, range, NUMBERS), .optional = true, .initial = {NAN}, .max = GB_HUGE \
    }

static const gb_field directional_fields[] = {
    COMMON_FIELDS(3, 2048),
    DIRECTION_FIELD,
    {GB_FIELD(gb_light, cascades, INTEGER), .initial = {GB_MAX_CASCADES}, .min = 1, .max = GB_MAX_CASCADES},
};

static const gb_field point_fields[] = {COMMON_FIELDS(1, 1024), LOCAL_FIELDS};

static const gb_field spot_fields[] = {
    COMMON_FIELDS(1, 1024),
    LOCAL_FIELDS,
    DIRECTION_FIELD,
    {GB_FIELD(gb_light, inner_degrees, NUMBERS), .max = 90},
    {GB_FIELD(gb_light, outer_degrees, NUMBERS), .initial = {45}, .max = 90},
};

const gb_class gb_directional_light_class = {"directional_light", sizeof(gb_light), GB_FIELDS(directional_fields),
                                             .settle = settle};
const gb_class gb_point_light_class = {"point_light", sizeof(gb_light), GB_FIELDS(point_fields), .settle = settle};
const gb_class gb_spot_light_class = {"spot_light", sizeof(gb_light), GB_FIELDS(spot_fields), .settle = settle};

gb_placed_light gb_place_light(const gb_light *light, const gb_mat4 *parent_world) {
    const gb_class *class = light->base.class;
    gb_mat4 world = gb_multiply(parent_world, &light->transform);
    gb_vec3 direction = gb_transform_direction(&world, light->direction);
    return (gb_placed_light){
        .type = class == &gb_point_light_class  ? GB_LIGHT_POINT
                : class == &gb_spot_light_class ? GB_LIGHT_SPOT
                                                : GB_LIGHT_DIRECTIONAL,
        .position = gb_transform_point(&world, light->position),
        .direction = gb_normalize(gb_length(direction) > 0 ? direction : light->direction),
        .radiance = gb_scale(light->color, light->intensity),
        .range = light->range > 0 ? light->range : INFINITY,
        .cos_inner = cos(light->inner_degrees * GB_PI / 180),
        .cos_outer = cos(light->outer_degrees * GB_PI / 180),
        .importance = (gb_importance)light->importance,
        .shadow_slot = -1,
        .source = light,
    };
}

#define ORDER_KEYS(l)                                                                                          \
    {                                                                                                          \
        -gb_light_has_shadows(l), (l)->type, -gb_luminance((l)->radiance), (l)->position.x, (l)->position.y,   \
            (l)->position.z, (l)->direction.x, (l)->direction.y, (l)->direction.z, (l)->range, (l)->cos_outer, \
            (l)->cos_inner, (l)->radiance.x                                                                    \
    }

int gb_compare_lights(const void *a, const void *b) {
    const gb_placed_light *first = a, *second = b;
    const double left[] = ORDER_KEYS(first), right[] = ORDER_KEYS(second);
    for (size_t i = 0; i < GB_COUNT(left); i++)
        if (left[i] != right[i]) return left[i] < right[i] ? -1 : 1;
    return 0;
}
