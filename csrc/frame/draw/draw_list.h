// Which items a view draws, and in what order.
#pragma once

#include "frame/frame.h"

typedef enum {
    GB_OPAQUE_ITEMS,         // front to back, roughly
    GB_FORWARD_OPAQUE_ITEMS, // those of them that deferred lighting cannot shade
    GB_TRANSPARENT_ITEMS,    // back to front
    GB_LATE_GEOMETRY_ITEMS,  // those of them that write depth and labels
    GB_SHADOW_CASTERS,
} gb_selection;

typedef struct {
    const gb_item **items; // free it when done
    size_t count;
} gb_draw_list;

bool gb_is_selected(const gb_item *item, gb_selection selection);
// The order does not depend on the order of adding, unless ids do.
gb_draw_list gb_make_draw_list(const gb_snapshot *snapshot, const gb_view *view, gb_selection selection);
