// Smooths the edges of the finished picture.
#include "frame/kernel.h"
#include "passes/passes.h"

static gb_access access(const gb_frame *frame, GB_NO_DATA) {
    return frame->settings->fxaa ? (gb_access){GB_BIT(GB_COLOR), GB_BIT(GB_COLOR)} : (gb_access){0};
}

static void run(gb_frame *frame, GB_NO_DATA) {
    gb_image *smooth = gb_frame_borrow(frame, GB_RGBA8);
    gb_run_kernel(
        frame, &(gb_kernel){"passes/fxaa.comp", .bindings = {{"gb_source", frame->images[GB_COLOR], {.linear = true}},
                                                             {"gb_destination", smooth}}});
    gb_frame_replace(frame, GB_COLOR, smooth);
}

const gb_pass gb_fxaa_pass = {"fxaa", GB_STAGE_DISPLAY, access, run};
