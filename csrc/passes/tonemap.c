// Exposure, the tone curve and sRGB encoding.
#include "frame/kernel.h"
#include "frame/light/shading.h"
#include "passes/passes.h"

static gb_access access(const gb_frame *frame, GB_NO_DATA) {
    return frame->traits.is_fused ? (gb_access){0} : (gb_access){GB_BIT(GB_HDR), GB_BIT(GB_COLOR), GB_BIT(GB_COLOR)};
}

static void run(gb_frame *frame, GB_NO_DATA) {
    gb_frame_image(frame, GB_COLOR, GB_RGBA8);
    gb_run_kernel(frame, &(gb_kernel){"passes/tonemap.comp",
                                      {gb_tonemap_define(frame), frame->traits.shows_sky ? "#define GB_SKY" : NULL}});
}

const gb_pass gb_tonemap_pass = {"tonemap", GB_STAGE_DISPLAY, access, run};
