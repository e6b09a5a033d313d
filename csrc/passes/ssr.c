#include "passes/passes.h"

static gb_access access(const gb_frame *frame, GB_NO_DATA) {
    (void)frame;
    return (gb_access){0};
}

const gb_pass gb_ssr_pass = {"ssr", GB_STAGE_REFLECTIONS, access, NULL};
