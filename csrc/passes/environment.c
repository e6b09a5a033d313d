// Prepares the light that comes from all around.
#include "passes/passes.h"

static gb_access access(const gb_frame *frame, GB_NO_DATA) {
    const gb_scene *scene = frame->snapshot->scene;
    return (gb_access){.writes =
                           gb_length(scene->ambient) > 0 || gb_scene_uses_studio(scene) ? GB_BIT(GB_INDIRECT) : 0};
}

static void run(gb_frame *frame, GB_NO_DATA) {
    gb_text_format(&frame->indirect_defines, "#define GB_INDIRECT\n");
}

const gb_pass gb_environment_pass = {"environment", GB_STAGE_SETUP, access, run};
