// Runs compute shaders over the screen.
#pragma once

#include "frame/frame.h"

// lib/kernel.glsl repeats these.
enum { GB_TILE_WIDTH = 64, GB_TILE_HEIGHT = 4, GB_TILES_AT_ONCE = 4096 };

typedef struct {
    uint16_t left, top;
} gb_tile;

typedef struct {
    gb_tile *items;
    size_t count;
} gb_tiles;

typedef struct {
    const char *shader;       // a file under shaders/; see lib/kernel.glsl
    const char *defines[3];   // besides the frame's own
    int width, height, depth; // of the grid; with no width, the frame's size
    gb_binding bindings[12];  // besides the frame's buffers and published bindings; leave the last one empty
    const gb_tiles *tiles;    // the parts of the grid to run over; NULL is all
    bool in_pairs;            // for a shader that is written on lib/rows.glsl
} gb_kernel;

// Without a frame, the kernel needs a size and sees only its own bindings.
void gb_run_kernel(gb_frame *frame, const gb_kernel *kernel);
