// Finds the nearest point or sphere at every pixel on the CPU. A software device takes a microsecond over each small
// triangle, so for a crowd it is far quicker to shade one picture of winners.
#pragma once

#include "frame/view.h"
#include "scene/snapshot.h"

typedef struct {
    int32_t *indices; // -1 where there is none
    float *depths;
    int width;
    int low[2], high[2]; // the columns and rows that may have been touched
} gb_splats;

// `shows_inside` keeps the far side of a sphere whose near side is cut away; `keep_near` ignores the near plane.
// The result needs gb_splats_free; its `indices` are NULL after a failure.
gb_splats gb_splat(const gb_view *view, const gb_item *item, bool shows_inside, bool keep_near);
void gb_splats_free(gb_splats *splats);
