// Blends transparent surfaces, back to front.
#include "frame/draw/forward.h"
#include "passes/passes.h"
#include "scene/mesh.h"

#include <stdlib.h>

static gb_access access(const gb_frame *frame, GB_NO_DATA) {
    if (!frame->traits.has_transparent) return (gb_access){0};
    return (gb_access){GB_BIT(GB_DEPTH) | GB_BIT(GB_GRAB) | gb_forward_reads(frame, false) |
                           frame->traits.transparent_reads,
                       GB_BIT(GB_HDR)};
}

// Glass hides its own far side. It may write depth early, since it would write the same afterwards.
static bool is_solid(const gb_item *item) {
    return gb_material_alpha_mode(item->material) < GB_ALPHA_BLEND;
}

// So may a blended surface that writes geometry and is known to cover all that is behind it.
static bool writes_depth(const gb_item *item) {
    const gb_material *material = item->material;
    bool covers = material->alpha >= 1 && !material->hook_sets_alpha && !material->textures[GB_SLOT_COLOR];
    return is_solid(item) || (material->write_geometry && material->alpha_mode == GB_ALPHA_BLEND && covers);
}

static bool has_two_sides(const gb_item *item) {
    return item->material->double_sided && item->geometry->base.class == &gb_mesh_class &&
           !item->material->hooks[GB_HOOK_GEOMETRY];
}

static void draw(gb_frame *frame, gb_cull cull, const gb_item *const *items, size_t count) {
    gb_draw_state state = {GB_GREATER_EQUAL, cull, GB_BLEND_PREMULTIPLIED, .depth_write = writes_depth(*items)};
    gb_draw_lit(frame, (gb_draw_pass){.state = state}, false, items, count);
}

// Back faces before front ones put any convex shape in order. For glass, the reverse spares shading what is hidden.
static void draw_two_sides(gb_frame *frame, const gb_item *item) {
    draw(frame, is_solid(item) ? GB_CULL_BACK : GB_CULL_FRONT, &item, 1);
    draw(frame, is_solid(item) ? GB_CULL_FRONT : GB_CULL_BACK, &item, 1);
}

static void run(gb_frame *frame, GB_NO_DATA) {
    gb_draw_into(&(gb_targets){{frame->images[GB_HDR]}, frame->images[GB_DEPTH]});
    gb_draw_list list = gb_make_draw_list(frame->snapshot, &frame->view, GB_TRANSPARENT_ITEMS);
    for (size_t first = 0, end = 0; first < list.count; first = end) {
        while (end < list.count && !has_two_sides(list.items[end]) &&
               writes_depth(list.items[end]) == writes_depth(list.items[first]))
            end++;
        if (end > first)
            draw(frame, GB_CULL_NONE, list.items + first, end - first);
        else
            draw_two_sides(frame, list.items[end++]);
    }
    free(list.items);
}

const gb_pass gb_transparent_pass = {"transparent", GB_STAGE_TRANSPARENT, access, run};
