// Keeps kernels to the tiles that need them. A software device shades empty pixels at full cost otherwise, and looks up
// shadows far from any shadow's edge.
#pragma once

#include "frame/kernel.h"

typedef struct {
    gb_image *images[2];    // all that the kernel writes; either may be NULL
    const gb_kernel *empty; // does the empty tiles; if NULL, every empty pixel must get the same values
    bool looks_up_shadow;   // the main light's, in its maps; the kernel's last define must then be free
} gb_short_cuts;

// Gives the same result as gb_run_kernel, for a kernel of the frame's size.
void gb_run_kernel_where_covered(gb_frame *frame, const gb_kernel *kernel, gb_short_cuts short_cuts);
// The same, for one that writes only pixels with no depth.
void gb_run_kernel_in_gaps(gb_frame *frame, const gb_kernel *kernel);
