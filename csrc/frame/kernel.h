// Runs compute shaders over the screen.
#pragma once

#include "frame/frame.h"

typedef struct {
    const char *shader;       // a file under shaders/; see lib/kernel.glsl
    const char *defines[3];   // besides the frame's own
    int width, height, depth; // of the grid; with no width, the frame's size
    gb_binding bindings[12];  // besides the frame's buffers and published bindings; leave the last one empty
    int left, top;            // the grid's first pixel
} gb_kernel;

// Without a frame, the kernel needs a size and sees only its own bindings.
void gb_run_kernel(gb_frame *frame, const gb_kernel *kernel);
