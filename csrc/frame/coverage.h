// Keeps kernels to the tiles that need them. A software device shades empty pixels at full cost otherwise, and looks up
// shadows where nothing casts one.
#pragma once

#include "frame/kernel.h"

typedef struct {
    gb_image *images[2];         // all that the kernel writes; either may be NULL
    const gb_kernel *empty;      // does the empty tiles; if NULL, every empty pixel must get the same values
    const gb_kernel *unshadowed; // if there is one, it does the tiles that the main light's shadow cannot touch
} gb_short_cuts;

// Gives the same result as gb_run_kernel, for a kernel of the frame's size.
void gb_run_kernel_where_covered(gb_frame *frame, const gb_kernel *kernel, gb_short_cuts short_cuts);
