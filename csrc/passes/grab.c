#include "passes/passes.h"

static gb_access access(const gb_frame *frame, GB_NO_DATA) {
    (void)frame;
    return (gb_access){0};
}

const gb_pass gb_grab_pass = {"grab", GB_STAGE_TRANSPARENT, access, NULL};
