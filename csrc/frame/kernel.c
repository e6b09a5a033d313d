#include "frame/kernel.h"

#include "base/memory.h"
#include "frame/scope.h"

#include <string.h>

static void dispatch_tiles(const gb_program *program, const gb_tiles *tiles) {
    for (size_t first = 0; first < tiles->count; first += GB_TILES_AT_ONCE) {
        size_t count = GB_MIN(GB_TILES_AT_ONCE, tiles->count - first);
        gb_span block = gb_stream(GB_TILES_AT_ONCE * sizeof(gb_tile));
        if (block.data) memcpy(block.data, tiles->items + first, count * sizeof(gb_tile));
        gb_bind_block(GB_BLOCK_TILES, block);
        gb_dispatch(program, (int)count * GB_TILE_WIDTH, 1, 1);
    }
}

void gb_run_kernel(gb_frame *frame, const gb_kernel *kernel) {
    const gb_program *program = gb_program_get(&(gb_program_desc){
        .defines = {frame ? frame->defines.chars : NULL, kernel->defines[0], kernel->defines[1], kernel->defines[2],
                    kernel->tiles ? "#define GB_LISTED_TILES" : NULL, kernel->in_pairs ? "#define GB_IN_PAIRS" : NULL},
        .stages[GB_COMPUTE_STAGE] = {{kernel->shader}},
    });
    if (!program) return;
    int width = kernel->width, height = kernel->height;
    if (frame) {
        if (!width) width = frame->view.optics.width, height = frame->view.optics.height;
        gb_use_program(frame, program, &(gb_scope){kernel->bindings});
    } else {
        gb_program_use(program);
        gb_feed(program, kernel->bindings);
    }
    gb_feed(program, (gb_binding[]){{"gb_grid", .numbers = {width, height ? height : 1}}, {0}});
    if (kernel->tiles)
        dispatch_tiles(program, kernel->tiles);
    else
        gb_dispatch(program, width, kernel->in_pairs ? (height + 1) / 2 : height, kernel->depth);
}
