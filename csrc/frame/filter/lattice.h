// Costly effects are estimated at every few pixels, each with other sample directions than its neighbours, then
// averaged along surfaces. lib/lattice.glsl is the shaders' side of it.
#pragma once

#include "frame/frame.h"

typedef struct {
    int stride, width, height;
    gb_image *values; // four channels, or one
    gb_image *guides; // each cell's normal and depth; a depth of 0 leaves the cell out
} gb_lattice;

// The stride that leaves at most `cells` cells along the picture's shorter side.
int gb_lattice_stride(const gb_frame *frame, int cells);
// A lattice with no images yet.
gb_lattice gb_make_lattice(const gb_frame *frame, int stride);
// Borrows its images, for a kernel to fill.
void gb_lattice_borrow(gb_lattice *lattice, gb_format format);
void gb_lattice_return(const gb_lattice *lattice);
// A borrowed image in which each value is the mean over one whole tile of the sample pattern.
gb_image *gb_lattice_smooth(gb_frame *frame, const gb_lattice *lattice);

#define GB_LATTICE_BINDING(lattice)                                                        \
    {                                                                                      \
        "gb_lattice", .numbers = {(lattice)->width, (lattice)->height, (lattice)->stride } \
    }
