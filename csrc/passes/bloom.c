#include "passes/passes.h"

static gb_access access(const gb_frame *frame, GB_NO_DATA) {
    (void)frame;
    return (gb_access){0};
}

const gb_pass gb_bloom_pass = {"bloom", GB_STAGE_EFFECTS, access, NULL};
