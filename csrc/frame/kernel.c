#include "frame/kernel.h"

#include "frame/scope.h"

void gb_run_kernel(gb_frame *frame, const gb_kernel *kernel) {
    const gb_program *program = gb_program_get(&(gb_program_desc){
        .defines = {frame ? frame->defines.chars : NULL, kernel->defines[0], kernel->defines[1], kernel->defines[2]},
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
    gb_feed(program, (gb_binding[]){{"gb_grid", .numbers = {width, height ? height : 1}},
                                    {"gb_grid_start", .numbers = {kernel->left, kernel->top}},
                                    {0}});
    gb_dispatch(program, width, height, kernel->depth);
}
