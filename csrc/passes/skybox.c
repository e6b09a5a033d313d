// Shows the environment wherever nothing opaque was drawn.
#include "frame/coverage.h"
#include "frame/light/radiance_map.h"
#include "passes/passes.h"

static gb_access access(const gb_frame *frame, GB_NO_DATA) {
    return frame->traits.shows_sky ? (gb_access){GB_BIT(GB_DEPTH), GB_BIT(GB_HDR)} : (gb_access){0};
}

static void run(gb_frame *frame, GB_NO_DATA) {
    const gb_environment *environment = frame->snapshot->scene->environment;
    gb_run_kernel_in_gaps(
        frame, &(gb_kernel){"passes/skybox.comp", .bindings = {gb_panorama_binding(frame->renderer, environment),
                                                               gb_environment_binding(environment)}});
}

const gb_pass gb_skybox_pass = {"skybox", GB_STAGE_SKYBOX, access, run};
