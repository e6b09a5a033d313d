// Keeps kernels to the tiles that show something. A software device shades empty pixels at full cost otherwise.
#pragma once

#include "frame/kernel.h"

typedef struct {
    gb_image *images[2];     // all that the kernel writes; either may be NULL
    const gb_kernel *kernel; // does the empty tiles; if NULL, every empty pixel must get the same values
} gb_empty_pixels;

// Gives the same result as gb_run_kernel, for a kernel of the frame's size.
void gb_run_kernel_where_covered(gb_frame *frame, const gb_kernel *kernel, gb_empty_pixels empty);
