#include "passes/passes.h"

static gb_access access(const gb_frame *frame, GB_NO_DATA) {
    (void)frame;
    return (gb_access){0};
}

const gb_pass gb_fxaa_pass = {"fxaa", GB_STAGE_DISPLAY, access, NULL};
