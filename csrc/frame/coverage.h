// Which tiles of a frame show something. A software device shades empty pixels at full cost, unless it is not sent
// there.
#pragma once

#include "frame/kernel.h"

typedef struct {
    gb_tiles covered, empty;
} gb_coverage;

// From the depth buffer. It is all zeros where leaving out the empty tiles would not pay; otherwise free
// `covered.items`.
gb_coverage gb_find_coverage(const gb_frame *frame);
// Gives all of an image the value that it has in a tile's first pixel.
void gb_spread_tile(gb_image *image, gb_tile tile);
