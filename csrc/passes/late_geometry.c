// Lets transparent surfaces that ask for it write depth, normals and labels, once what is behind them has been shaded.
#include "frame/draw/targets.h"
#include "passes/passes.h"

static gb_access access(const gb_frame *frame, GB_NO_DATA) {
    if (!frame->traits.has_late_geometry) return (gb_access){0};
    return (gb_access){GB_BIT(GB_DEPTH) | frame->traits.transparent_reads, GB_GBUFFER | GB_LABELS};
}

static void run(gb_frame *frame, GB_NO_DATA) {
    gb_text defines = {0};
    gb_draw_pass pass = gb_begin_gbuffer(frame, &defines);
    gb_draw_selection(frame, &pass, GB_LATE_GEOMETRY_ITEMS);
    gb_text_free(&defines);
}

const gb_pass gb_late_geometry_pass = {"late_geometry", GB_STAGE_TRANSPARENT, access, run};
