// Takes the host through a frame's images: bands of rows are read, and each is shared among threads.
#pragma once

#include "frame/frame.h"

// Consecutive pixels, in the order of an output's array.
typedef struct {
    size_t first, count;
    const void *texels[GB_FIRST_USER_BUFFER]; // from the first pixel on
} gb_stretch;

typedef struct {
    gb_buffers buffers;
    size_t piece; // how many pixels a task gets; base/share.h has the rules for both
    void (*task)(const void *context, const gb_stretch *stretch);
    const void *context;
} gb_sweep;

void gb_run_sweep(const gb_frame *frame, gb_sweep sweep);
