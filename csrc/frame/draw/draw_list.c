#include "frame/draw/draw_list.h"

#include "base/memory.h"

typedef struct {
    double keys[4];
    const gb_item *item;
} sorted_item;

static bool casts_shadows(const gb_item *item) {
    const gb_material *material = item->material;
    gb_alpha_mode mode = gb_material_alpha_mode(material);
    bool too_clear = mode == GB_ALPHA_BLEND && material->alpha < material->alpha_cutoff && !material->hook_sets_alpha;
    return item->node->cast_shadows && !item->geometry->casts_no_shadows && !too_clear && mode != GB_ALPHA_ADD &&
           material->transmission < 0.5;
}

bool gb_is_selected(const gb_item *item, gb_selection selection) {
    switch (selection) {
    case GB_OPAQUE_ITEMS:
        return !item->is_transparent;
    case GB_FORWARD_OPAQUE_ITEMS:
        return !item->is_transparent && gb_material_is_forward(item->material);
    case GB_TRANSPARENT_ITEMS:
        return item->is_transparent;
    case GB_LATE_GEOMETRY_ITEMS:
        return gb_writes_late_geometry(item);
    default:
        return casts_shadows(item);
    }
}

// Of surfaces at one depth the last drawn wins. Forward-shaded ones come last, as they do when colour is drawn.
// Distance counts in coarse steps, so that instances of a mesh stay together.
static sorted_item opaque_order(const gb_view *view, const gb_item *item) {
    enum { STEPS_PER_OCTAVE = 4 };
    double farthest = fmax(gb_farthest_depth(&view->optics, item->bounds), 1 / GB_HUGE);
    return (sorted_item){{gb_material_is_forward(item->material), item->material->queue,
                          floor(STEPS_PER_OCTAVE * log2(farthest)), item->node->id},
                         item};
}

// Of nested surfaces with one centre, the inner is drawn first. Colour settles the rest, before ids do.
static sorted_item transparent_order(const gb_view *view, const gb_item *item) {
    double depth = gb_dot(gb_sub(gb_box_center(item->bounds), view->eye), gb_forward(&view->optics));
    double tone = gb_luminance(item->material->color) + GB_PI * item->material->alpha;
    return (sorted_item){{item->material->queue, -depth, gb_length(gb_box_half_size(item->bounds)), tone}, item};
}

static int compare(const void *a, const void *b) {
    const sorted_item *first = a, *second = b;
    for (size_t i = 0; i < GB_COUNT(first->keys); i++)
        if (first->keys[i] != second->keys[i]) return first->keys[i] < second->keys[i] ? -1 : 1;
    if (first->item->node->id != second->item->node->id) return first->item->node->id < second->item->node->id ? -1 : 1;
    return (first->item > second->item) - (first->item < second->item);
}

gb_draw_list gb_make_draw_list(const gb_snapshot *snapshot, const gb_view *view, gb_selection selection) {
    sorted_item *sorted = gb_allocate_raw(snapshot->item_count, sizeof *sorted);
    gb_draw_list list = {gb_allocate_raw(snapshot->item_count, sizeof(gb_item *))};
    for (const gb_item *item = snapshot->items; sorted && list.items && item < snapshot->items + snapshot->item_count;
         item++) {
        if (!gb_is_selected(item, selection)) continue;
        if (item->is_bounded &&
            !gb_view_may_see(view, item->bounds, item->geometry->pixel_margin, selection == GB_SHADOW_CASTERS))
            continue;
        sorted[list.count++] = (selection == GB_TRANSPARENT_ITEMS ? transparent_order : opaque_order)(view, item);
    }
    if (list.count) qsort(sorted, list.count, sizeof *sorted, compare);
    for (size_t i = 0; i < list.count; i++) list.items[i] = sorted[i].item;
    free(sorted);
    return list;
}
