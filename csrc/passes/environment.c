// Prepares the light that comes from all around.
#include "frame/light/ambient.h"
#include "frame/light/radiance_map.h"
#include "passes/passes.h"

static gb_access access(const gb_frame *frame, GB_NO_DATA) {
    const gb_scene *scene = frame->snapshot->scene;
    bool has_any =
        gb_length(scene->ambient) > 0 || scene->environment || scene->probes.count || gb_scene_uses_studio(scene);
    return (gb_access){.writes = has_any ? GB_BIT(GB_INDIRECT) : 0};
}

static void publish_environment(gb_frame *frame, const gb_scene *scene) {
    gb_vec3 ambient = isnan(scene->ambient.x) ? (gb_vec3){0} : scene->ambient;
    const gb_image *map = gb_environment_map(frame->renderer, scene->environment);
    gb_frame_publish(frame, (gb_binding){"gb_environment_map", map, {.linear = true}});
    gb_frame_publish(frame, gb_environment_binding(scene->environment));
    gb_frame_publish(frame, (gb_binding){"gb_ambient", .numbers = {ambient.x, ambient.y, ambient.z}});
}

static void run(gb_frame *frame, GB_NO_DATA) {
    const gb_scene *scene = frame->snapshot->scene;
    gb_text_format(&frame->indirect_defines, "#define GB_INDIRECT\n");
    if (scene->environment) {
        publish_environment(frame, scene);
        gb_text_format(&frame->indirect_defines, "#define GB_ENVIRONMENT\n");
    } else if (gb_scene_uses_studio(scene)) {
        gb_publish_studio(frame);
        gb_text_format(&frame->indirect_defines, "#define GB_STUDIO\n");
    }
}

const gb_pass gb_environment_pass = {"environment", GB_STAGE_SETUP, access, run};
