// The depth buffer as the host sees it, one tile of a kernel at a time.
#pragma once

#include "frame/kernel.h"

typedef struct gb_depth_tile {
    gb_tile place;
    bool is_covered, has_gaps; // whether any of its pixels has depth, and whether any has none
    float nearest, farthest;   // the depths of its covered pixels
} gb_depth_tile;

size_t gb_depth_tile_count(const gb_frame *frame);
// Row by row. They are the frame's, and last until the next call. NULL on failure.
const gb_depth_tile *gb_depth_tiles(gb_frame *frame);
// Whether finding them has filled the frame's `depth_output`.
bool gb_has_filled_depth_output(const gb_frame *frame);
