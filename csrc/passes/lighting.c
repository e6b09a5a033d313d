// Deferred lighting. When nothing lies between it and the display, it tone-maps too.
#include "base/error.h"
#include "base/memory.h"
#include "frame/coverage.h"
#include "frame/light/shading.h"
#include "passes/passes.h"

static gb_access access(const gb_frame *frame, GB_NO_DATA) {
    if (frame->traits.is_forward) return (gb_access){0};
    gb_buffers made = GB_BIT(GB_HDR) | (frame->traits.is_fused ? GB_BIT(GB_COLOR) : 0);
    return (gb_access){GB_GBUFFER | GB_ILLUMINATION | GB_BIT(GB_LIGHT_TILES) | gb_screen_lighting(frame), made, made};
}

static bool writes_hdr(const gb_frame *frame) {
    return gb_wants(frame, GB_BIT(GB_HDR));
}

static bool writes_color(const gb_frame *frame) {
    return frame->traits.is_fused && gb_wants(frame, GB_BIT(GB_COLOR));
}

static void run_over(gb_frame *frame, const gb_tiles *tiles, const char *outputs, const char *shading) {
    gb_run_kernel(frame, &(gb_kernel){"passes/lighting.comp", {outputs, shading}, .tiles = tiles});
}

// A plain background is worked out for one tile, and copied from there.
static void fill_background(gb_frame *frame, gb_tiles empty, const char *outputs, const char *shading) {
    if (frame->settings->background_image) {
        run_over(frame, &empty, outputs, "#define GB_ONLY_BACKGROUND");
        return;
    }
    run_over(frame, &(gb_tiles){empty.items, 1}, outputs, shading);
    if (writes_hdr(frame) && !gb_failed()) gb_spread_tile(frame->images[GB_HDR], empty.items[0]);
    if (writes_color(frame) && !gb_failed()) gb_spread_tile(frame->images[GB_COLOR], empty.items[0]);
}

static void run(gb_frame *frame, GB_NO_DATA) {
    gb_text outputs = {0}, shading = {0};
    if (writes_hdr(frame) && gb_frame_image(frame, GB_HDR, GB_RGBA32F))
        gb_text_format(&outputs, "#define GB_WRITES_HDR\n");
    if (writes_color(frame) && gb_frame_image(frame, GB_COLOR, GB_RGBA8))
        gb_text_format(&outputs, "#define GB_WRITES_COLOR\n%s", gb_tonemap_define(frame));
    gb_text_format(&shading, "%s", gb_text_chars(&frame->light_defines));
    gb_write_shading_defines(frame, true, &shading);
    gb_coverage coverage = gb_find_coverage(frame);
    if (coverage.empty.count) fill_background(frame, coverage.empty, outputs.chars, shading.chars);
    run_over(frame, coverage.empty.count ? &coverage.covered : NULL, outputs.chars, shading.chars);
    free(coverage.covered.items);
    gb_text_free(&outputs);
    gb_text_free(&shading);
}

const gb_pass gb_lighting_pass = {"lighting", GB_STAGE_LIGHTING, access, run};
