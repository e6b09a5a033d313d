// Draws opaque surfaces into the G-buffer and the label buffers.
#include "frame/draw/targets.h"
#include "passes/passes.h"

static gb_access access(const gb_frame *frame, GB_NO_DATA) {
    gb_access uses = {frame->traits.opaque_reads, GB_SURFACE | GB_LABELS};
    if (frame->traits.has_prepass)
        uses.reads |= GB_BIT(GB_DEPTH) | GB_BIT(GB_PREPASS_HITS);
    else
        uses.writes |= GB_BIT(GB_DEPTH);
    return uses;
}

static void run(gb_frame *frame, GB_NO_DATA) {
    gb_text defines = {0};
    gb_draw_pass pass = gb_begin_gbuffer(frame, &defines);
    pass.after_prepass = frame->traits.has_prepass;
    pass.state.depth_write = !pass.after_prepass;
    gb_draw_selection(frame, &pass, GB_OPAQUE_ITEMS);
    gb_text_free(&defines);
}

const gb_pass gb_gbuffer_pass = {"gbuffer", GB_STAGE_GBUFFER, access, run};
