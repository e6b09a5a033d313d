// Draws the opaque scene's depth first, so that each pixel is shaded once.
#include "frame/targets.h"
#include "passes/passes.h"

static gb_access access(const gb_frame *frame, GB_NO_DATA) {
    return frame->traits.has_prepass
               ? (gb_access){frame->traits.opaque_reads, GB_BIT(GB_DEPTH) | GB_BIT(GB_PREPASS_HITS)}
               : (gb_access){0};
}

static void run(gb_frame *frame, GB_NO_DATA) {
    bool is_new;
    gb_targets targets = {.depth = gb_depth_target(frame, &is_new)};
    gb_draw_into(&targets);
    if (is_new) gb_clear_depth(&targets);
    gb_draw_selection(
        frame,
        &(gb_draw_pass){GB_FOR_DEPTH, &frame->view, .state = {.depth_test = GB_GREATER_EQUAL, .depth_write = true}},
        GB_OPAQUE_ITEMS);
}

const gb_pass gb_prepass_pass = {"depth_prepass", GB_STAGE_GBUFFER, access, run};
