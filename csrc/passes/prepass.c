// Draws the opaque scene's depth first, so that each pixel is shaded once and each distance field marched once.
#include "frame/draw/targets.h"
#include "geometry/draw_sdf.h"
#include "passes/passes.h"

#include <stdlib.h>

static gb_access access(const gb_frame *frame, GB_NO_DATA) {
    return frame->traits.has_prepass
               ? (gb_access){frame->traits.opaque_reads, GB_BIT(GB_DEPTH) | GB_BIT(GB_PREPASS_HITS)}
               : (gb_access){0};
}

// Draws the items that store their hits, or the others.
static void draw(gb_frame *frame, gb_draw_list list, bool storing) {
    gb_draw_pass pass = {GB_FOR_DEPTH, &frame->view, storing ? GB_BIT(GB_PREPASS_HITS) : 0,
                         .state = {.depth_test = GB_GREATER_EQUAL, .depth_write = true}};
    for (size_t first = 0, end; first < list.count; first = end + 1) {
        for (end = first; end < list.count && gb_reuses_prepass(list.items[end]) == storing;) end++;
        gb_draw_items(frame, &pass, list.items + first, end - first);
    }
}

static bool any_stores_hits(gb_draw_list list) {
    for (size_t i = 0; i < list.count; i++)
        if (gb_reuses_prepass(list.items[i])) return true;
    return false;
}

// The hits are attached only for those that write them: a shader leaves a target undefined otherwise.
static void run(gb_frame *frame, GB_NO_DATA) {
    bool is_new;
    gb_targets targets = {.depth = gb_depth_target(frame, &is_new)};
    gb_draw_into(&targets);
    if (is_new) gb_clear_depth(&targets);
    gb_draw_list list = gb_make_draw_list(frame->snapshot, &frame->view, GB_OPAQUE_ITEMS);
    draw(frame, list, false);
    if (any_stores_hits(list)) {
        targets.colors[0] = gb_frame_image(frame, GB_PREPASS_HITS, GB_RGBA32UI);
        gb_draw_into(&targets);
        gb_clear_color(&targets, 0, NULL);
        draw(frame, list, true);
    }
    free(list.items);
}

const gb_pass gb_prepass_pass = {"depth_prepass", GB_STAGE_GBUFFER, access, run};
