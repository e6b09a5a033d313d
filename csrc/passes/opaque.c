// Shades opaque surfaces forward: all of them in the forward pipeline, and those that ask for it in the deferred one.
#include "frame/draw/forward.h"
#include "frame/draw/targets.h"
#include "passes/passes.h"

#include <stdlib.h>

static gb_access access(const gb_frame *frame, GB_NO_DATA) {
    const gb_traits *traits = &frame->traits;
    if (!traits->is_forward && !traits->has_forward_opaque) return (gb_access){0};
    gb_access uses = {gb_forward_reads(frame, true) | traits->opaque_reads, GB_BIT(GB_HDR)};
    if (traits->has_prepass || !traits->is_forward || frame->settings->commands.count)
        uses.reads |= GB_BIT(GB_DEPTH) | GB_BIT(GB_PREPASS_HITS);
    else
        uses.creates = GB_BIT(GB_DEPTH); // if it runs at all, nothing need draw depth for it
    return uses;
}

static void run(gb_frame *frame, GB_NO_DATA) {
    bool is_new;
    gb_targets targets = {{frame->images[GB_HDR]}, gb_depth_target(frame, &is_new)};
    gb_draw_into(&targets);
    if (is_new) gb_clear_depth(&targets);
    gb_draw_list list = gb_make_draw_list(frame->snapshot, &frame->view,
                                          frame->traits.is_forward ? GB_OPAQUE_ITEMS : GB_FORWARD_OPAQUE_ITEMS);
    gb_draw_pass pass = {.state = {.depth_test = GB_GREATER_EQUAL, .depth_write = is_new}, .after_prepass = !is_new};
    gb_draw_lit(frame, pass, true, list.items, list.count);
    free(list.items);
}

const gb_pass gb_opaque_pass = {"opaque", GB_STAGE_OPAQUE, access, run};
