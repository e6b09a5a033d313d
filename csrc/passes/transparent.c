// Blends transparent surfaces, back to front.
#include "frame/forward.h"
#include "passes/passes.h"
#include "scene/mesh.h"

#include <stdlib.h>

static gb_access access(const gb_frame *frame, GB_NO_DATA) {
    if (!frame->traits.has_transparent) return (gb_access){0};
    return (gb_access){GB_BIT(GB_DEPTH) | GB_BIT(GB_GRAB) | gb_forward_reads(frame, false) |
                           frame->traits.transparent_reads,
                       GB_BIT(GB_HDR)};
}

static bool has_two_sides(const gb_item *item) {
    return item->material->double_sided && item->geometry->base.class == &gb_mesh_class &&
           !item->material->hooks[GB_HOOK_GEOMETRY];
}

static void draw(gb_frame *frame, gb_cull cull, const gb_item *const *items, size_t count) {
    gb_draw_pass pass = {.state = {.depth_test = GB_GREATER_EQUAL, .cull = cull, .blend = GB_BLEND_PREMULTIPLIED}};
    gb_draw_lit(frame, pass, false, items, count);
}

// Drawing a mesh's back faces before its front ones puts any convex shape in order.
static void run(gb_frame *frame, GB_NO_DATA) {
    gb_draw_into(&(gb_targets){{frame->images[GB_HDR]}, frame->images[GB_DEPTH]});
    gb_draw_list list = gb_make_draw_list(frame->snapshot, &frame->view, GB_TRANSPARENT_ITEMS);
    for (size_t first = 0, count; first < list.count; first += count) {
        for (count = 0; first + count < list.count && !has_two_sides(list.items[first + count]);) count++;
        if (count) {
            draw(frame, GB_CULL_NONE, list.items + first, count);
        } else {
            draw(frame, GB_CULL_FRONT, list.items + first, count = 1);
            draw(frame, GB_CULL_BACK, list.items + first, 1);
        }
    }
    free(list.items);
}

const gb_pass gb_transparent_pass = {"transparent", GB_STAGE_TRANSPARENT, access, run};
