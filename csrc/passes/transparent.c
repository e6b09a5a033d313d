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

typedef enum { PLAIN, SOLID, TWO_SIDED } treatment;

// Glass hides its own far side. It may write depth early, since it would write the same afterwards.
static treatment treatment_of(const gb_item *item) {
    const gb_material *material = item->material;
    if (gb_material_alpha_mode(material) < GB_ALPHA_BLEND) return SOLID;
    bool is_plain_mesh = item->geometry->base.class == &gb_mesh_class && !material->hooks[GB_HOOK_GEOMETRY];
    return material->double_sided && is_plain_mesh ? TWO_SIDED : PLAIN;
}

static void draw(gb_frame *frame, gb_draw_state state, const gb_item *const *items, size_t count) {
    state.depth_test = GB_GREATER_EQUAL;
    state.blend = GB_BLEND_PREMULTIPLIED;
    gb_draw_lit(frame, (gb_draw_pass){.state = state}, false, items, count);
}

// Drawing a mesh's back faces before its front ones puts any convex shape in order.
static void run(gb_frame *frame, GB_NO_DATA) {
    gb_draw_into(&(gb_targets){{frame->images[GB_HDR]}, frame->images[GB_DEPTH]});
    gb_draw_list list = gb_make_draw_list(frame->snapshot, &frame->view, GB_TRANSPARENT_ITEMS);
    for (size_t first = 0, count; first < list.count; first += count) {
        const gb_item *const *items = list.items + first;
        treatment kind = treatment_of(*items);
        for (count = 1; kind != TWO_SIDED && first + count < list.count && treatment_of(items[count]) == kind;) count++;
        if (kind == TWO_SIDED) {
            draw(frame, (gb_draw_state){.cull = GB_CULL_FRONT}, items, 1);
            draw(frame, (gb_draw_state){.cull = GB_CULL_BACK}, items, 1);
        } else {
            draw(frame, (gb_draw_state){.depth_write = kind == SOLID}, items, count);
        }
    }
    free(list.items);
}

const gb_pass gb_transparent_pass = {"transparent", GB_STAGE_TRANSPARENT, access, run};
