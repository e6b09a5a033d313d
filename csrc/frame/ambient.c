#include "frame/ambient.h"

void gb_ambient_sh(const gb_frame *frame, gb_vec3 sh[GB_SH_COUNT]) {
    const gb_scene *scene = frame->snapshot->scene;
    for (int i = 0; i < GB_SH_COUNT; i++) sh[i] = (gb_vec3){0};
    if (!isnan(scene->ambient.x)) sh[0] = scene->ambient;
    if (gb_scene_uses_studio(scene)) sh[0] = (gb_vec3){0.25, 0.25, 0.25};
}

void gb_light_studio(gb_frame *frame) {
    static const struct {
        gb_vec3 direction, radiance; // in view space
    } lamps[GB_STUDIO_LIGHTS] = {{{0.45, -0.65, -0.6}, {2.1, 2.0, 1.85}}, {{-0.8, -0.1, -0.35}, {0.45, 0.5, 0.6}}};
    for (int i = 0; i < GB_STUDIO_LIGHTS; i++) {
        gb_vec3 direction = gb_normalize(gb_transform_direction(&frame->view.optics.pose, lamps[i].direction));
        frame->studio_lights[i] =
            (gb_placed_light){GB_LIGHT_DIRECTIONAL, .direction = direction, .radiance = lamps[i].radiance,
                              .range = INFINITY, .shadow_slot = -1};
    }
    frame->lights = frame->studio_lights;
    frame->light_count = GB_STUDIO_LIGHTS;
}
