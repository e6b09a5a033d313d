// Starts the forward pipeline's picture.
#include "frame/kernel.h"
#include "passes/passes.h"

static gb_access access(const gb_frame *frame, GB_NO_DATA) {
    return frame->traits.is_forward ? (gb_access){0, GB_BIT(GB_HDR), GB_BIT(GB_HDR)} : (gb_access){0};
}

static void run(gb_frame *frame, GB_NO_DATA) {
    gb_frame_image(frame, GB_HDR, GB_RGBA32F);
    gb_run_kernel(frame, &(gb_kernel){"passes/background.comp"});
}

const gb_pass gb_background_pass = {"background", GB_STAGE_LIGHTING, access, run};
