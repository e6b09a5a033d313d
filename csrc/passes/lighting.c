// Deferred lighting. When nothing lies between it and the display, it tone-maps too.
#include "base/memory.h"
#include "frame/commands.h"
#include "frame/kernel.h"
#include "frame/light/shading.h"
#include "gpu/gpu.h"
#include "passes/passes.h"

static gb_access access(const gb_frame *frame, GB_NO_DATA) {
    if (frame->traits.is_forward) return (gb_access){0};
    gb_buffers made = GB_BIT(GB_HDR) | (frame->traits.is_fused ? GB_BIT(GB_COLOR) : 0);
    return (gb_access){GB_GBUFFER | GB_ILLUMINATION | GB_BIT(GB_LIGHT_TILES) | gb_screen_lighting(frame), made, made};
}

enum { BANDS = 16 };

// The columns of a band of rows.
typedef struct {
    int left, right;
} extent;

static int band_height(const gb_frame *frame) {
    return (frame->view.optics.height + BANDS - 1) / BANDS;
}

// A software device lights empty pixels at full cost, so the kernel is kept to where the scene may be.
static void find_covered(const gb_frame *frame, extent bands[BANDS]) {
    enum { MARGIN = 2, FEW_PIXELS = 160 * 160 };
    const gb_snapshot *snapshot = frame->snapshot;
    int width = frame->view.optics.width, height = frame->view.optics.height;
    bool everywhere =
        !gb_takes_cpu_paths(frame) || gb_commands_touch_gbuffer(frame->settings) || width * height < FEW_PIXELS;
    for (int i = 0; i < BANDS; i++) bands[i] = everywhere ? (extent){0, width} : (extent){width, 0};
    for (const gb_item *item = snapshot->items; !everywhere && item < snapshot->items + snapshot->item_count; item++) {
        gb_rectangle part = {0, 0, width, height};
        if (item->is_bounded) part = gb_view_cover(&frame->view, item->bounds, item->geometry->pixel_margin + MARGIN);
        for (int i = part.top / band_height(frame); part.left < part.right && i * band_height(frame) < part.bottom; i++)
            bands[i] = (extent){GB_MIN(bands[i].left, part.left), GB_MAX(bands[i].right, part.right)};
    }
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

// Neighbouring bands with the same columns are one dispatch.
static void run_in_bands(gb_frame *frame, const char *outputs, const char *shading) {
    static const char only_background[] = "#define GB_ONLY_BACKGROUND";
    extent bands[BANDS];
    find_covered(frame, bands);
    for (int first = 0, end = 1; first < BANDS; first = end++) {
        while (end < BANDS && bands[end].left == bands[first].left && bands[end].right == bands[first].right) end++;
        int top = first * band_height(frame), bottom = GB_MIN(end * band_height(frame), frame->view.optics.height);
        int left = bands[first].left, right = GB_MAX(bands[first].right, left);
        run_over(frame, (gb_rectangle){left, top, right, bottom}, outputs, shading);
        run_over(frame, (gb_rectangle){0, top, left, bottom}, outputs, only_background);
        run_over(frame, (gb_rectangle){right, top, frame->view.optics.width, bottom}, outputs, only_background);
    }
}

static void run(gb_frame *frame, GB_NO_DATA) {
    gb_text outputs = {0}, shading = {0};
    if (gb_wants(frame, GB_BIT(GB_HDR)) && gb_frame_image(frame, GB_HDR, GB_RGBA32F))
        gb_text_format(&outputs, "#define GB_WRITES_HDR\n");
    if (frame->traits.is_fused && gb_wants(frame, GB_BIT(GB_COLOR)) && gb_frame_image(frame, GB_COLOR, GB_RGBA8))
        gb_text_format(&outputs, "#define GB_WRITES_COLOR\n%s", gb_tonemap_define(frame));
    gb_text_format(&shading, "%s", gb_text_chars(&frame->light_defines));
    gb_write_shading_defines(frame, true, &shading);
    run_in_bands(frame, outputs.chars, shading.chars);
    gb_text_free(&outputs);
    gb_text_free(&shading);
}

const gb_pass gb_lighting_pass = {"lighting", GB_STAGE_LIGHTING, access, run};
