// Deferred lighting. When nothing lies between it and the display, it tone-maps too.
#include "frame/kernel.h"
#include "frame/shading.h"
#include "passes/passes.h"

static gb_access access(const gb_frame *frame, GB_NO_DATA) {
    if (frame->traits.is_forward) return (gb_access){0};
    gb_buffers made = GB_BIT(GB_HDR) | (frame->traits.is_fused ? GB_BIT(GB_COLOR) : 0);
    return (gb_access){GB_GBUFFER | GB_ILLUMINATION | GB_BIT(GB_LIGHT_TILES) | gb_screen_lighting(frame), made, made};
}

static void run(gb_frame *frame, GB_NO_DATA) {
    gb_text defines = {0};
    gb_write_shading_defines(frame, true, &defines);
    if (gb_wants(frame, GB_BIT(GB_HDR)) && gb_frame_image(frame, GB_HDR, GB_RGBA32F))
        gb_text_format(&defines, "#define GB_WRITES_HDR\n");
    if (frame->traits.is_fused && gb_wants(frame, GB_BIT(GB_COLOR)) && gb_frame_image(frame, GB_COLOR, GB_RGBA8))
        gb_text_format(&defines, "#define GB_WRITES_COLOR\n%s", gb_tonemap_define(frame));
    gb_run_kernel(frame, &(gb_kernel){"passes/lighting.comp", {frame->light_defines.chars, defines.chars}});
    gb_text_free(&defines);
}

const gb_pass gb_lighting_pass = {"lighting", GB_STAGE_LIGHTING, access, run};
