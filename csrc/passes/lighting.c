// Deferred lighting. When nothing lies between it and the display, it tone-maps too.
#include "base/memory.h"
#include "frame/kernel.h"
#include "frame/shading.h"
#include "gpu/gpu.h"
#include "passes/passes.h"

static gb_access access(const gb_frame *frame, GB_NO_DATA) {
    if (frame->traits.is_forward) return (gb_access){0};
    gb_buffers made = GB_BIT(GB_HDR) | (frame->traits.is_fused ? GB_BIT(GB_COLOR) : 0);
    return (gb_access){GB_GBUFFER | GB_ILLUMINATION | GB_BIT(GB_LIGHT_TILES) | gb_screen_lighting(frame), made, made};
}

// A software device lights empty pixels at full cost, so the kernel is kept to where the scene may be.
static gb_rectangle covered_part(const gb_frame *frame) {
    enum { MARGIN = 2 };
    const gb_snapshot *snapshot = frame->snapshot;
    gb_rectangle whole = {0, 0, frame->view.optics.width, frame->view.optics.height},
                 covered = {whole.right, whole.bottom, 0, 0};
    if (!gb_gpu_is_software() || !frame->settings->fast_paths || frame->settings->commands.count) return whole;
    for (const gb_item *item = snapshot->items; item < snapshot->items + snapshot->item_count; item++) {
        if (!item->is_bounded) return whole;
        covered = gb_view_cover(&frame->view, covered, item->bounds, item->geometry->pixel_margin + MARGIN);
    }
    return covered.left < covered.right && covered.top < covered.bottom ? covered : (gb_rectangle){0};
}

static void run_over(gb_frame *frame, gb_rectangle part, const char *defines, const char *more_defines) {
    if (part.left >= part.right || part.top >= part.bottom) return;
    gb_run_kernel(frame, &(gb_kernel){"passes/lighting.comp",
                                      {defines, more_defines},
                                      part.right - part.left,
                                      part.bottom - part.top,
                                      .left = part.left,
                                      .top = part.top});
}

static void run(gb_frame *frame, GB_NO_DATA) {
    gb_text outputs = {0}, shading = {0};
    if (gb_wants(frame, GB_BIT(GB_HDR)) && gb_frame_image(frame, GB_HDR, GB_RGBA32F))
        gb_text_format(&outputs, "#define GB_WRITES_HDR\n");
    if (frame->traits.is_fused && gb_wants(frame, GB_BIT(GB_COLOR)) && gb_frame_image(frame, GB_COLOR, GB_RGBA8))
        gb_text_format(&outputs, "#define GB_WRITES_COLOR\n%s", gb_tonemap_define(frame));
    gb_text_format(&shading, "%s", gb_text_chars(&frame->light_defines));
    gb_write_shading_defines(frame, true, &shading);
    int width = frame->view.optics.width, height = frame->view.optics.height;
    gb_rectangle lit = covered_part(frame);
    gb_rectangle around[] = {{0, 0, width, lit.top},
                             {0, lit.bottom, width, height},
                             {0, lit.top, lit.left, lit.bottom},
                             {lit.right, lit.top, width, lit.bottom}};
    run_over(frame, lit, outputs.chars, shading.chars);
    for (size_t i = 0; i < GB_COUNT(around); i++)
        run_over(frame, around[i], outputs.chars, "#define GB_ONLY_BACKGROUND");
    gb_text_free(&outputs);
    gb_text_free(&shading);
}

const gb_pass gb_lighting_pass = {"lighting", GB_STAGE_LIGHTING, access, run};
