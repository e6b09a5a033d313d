// Deferred lighting. When nothing lies between it and the display, it tone-maps too.
#include "frame/coverage.h"
#include "frame/light/shading.h"
#include "passes/passes.h"

static gb_access access(const gb_frame *frame, GB_NO_DATA) {
    if (frame->traits.is_forward) return (gb_access){0};
    gb_buffers made = GB_BIT(GB_HDR) | (frame->traits.is_fused ? GB_BIT(GB_COLOR) : 0);
    return (gb_access){GB_GBUFFER | GB_ILLUMINATION | GB_BIT(GB_LIGHT_TILES) | gb_screen_lighting(frame), made, made};
}

static void run(gb_frame *frame, GB_NO_DATA) {
    gb_text outputs = {0}, shading = {0};
    gb_short_cuts short_cuts = {.looks_up_shadow = !(gb_screen_lighting(frame) & GB_BIT(GB_SHADOW))};
    if (gb_wants(frame, GB_BIT(GB_HDR))) {
        short_cuts.images[0] = gb_frame_image(frame, GB_HDR, GB_RGBA32F);
        gb_text_format(&outputs, "#define GB_WRITES_HDR\n");
    }
    if (frame->traits.is_fused && gb_wants(frame, GB_BIT(GB_COLOR))) {
        short_cuts.images[1] = gb_frame_image(frame, GB_COLOR, GB_RGBA8);
        gb_text_format(&outputs, "#define GB_WRITES_COLOR\n%s", gb_tonemap_define(frame));
    }
    gb_text_format(&shading, "%s", gb_text_chars(&frame->light_defines));
    gb_write_shading_defines(frame, true, &shading);
    const gb_kernel lit = {"passes/lighting.comp",
                           {outputs.chars, shading.chars},
                           .in_pairs = gb_takes_cpu_paths(frame)},
                    unlit = {"passes/lighting.comp", {outputs.chars, "#define GB_ONLY_BACKGROUND"}};
    if (frame->settings->background_image) short_cuts.empty = &unlit;
    gb_run_kernel_where_covered(frame, &lit, short_cuts);
    gb_text_free(&outputs);
    gb_text_free(&shading);
}

const gb_pass gb_lighting_pass = {"lighting", GB_STAGE_LIGHTING, access, run};
