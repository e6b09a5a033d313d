// Adds a glow around bright pixels: a tight and a wide Gaussian of their excess light, worked out on a smaller image.
#include "base/memory.h"
#include "frame/filter/blur.h"
#include "frame/kernel.h"
#include "passes/passes.h"

enum { MAX_SHRINK = 32 };
static const double TIGHT_SHARE = 0.25; // of the wide one's sigma

static gb_access access(const gb_frame *frame, GB_NO_DATA) {
    return frame->settings->bloom ? (gb_access){GB_BIT(GB_HDR), GB_BIT(GB_HDR)} : (gb_access){0};
}

static gb_image *find_excess(gb_frame *frame, int shrink) {
    const gb_optics *optics = &frame->view.optics;
    int width = (optics->width + shrink - 1) / shrink, height = (optics->height + shrink - 1) / shrink;
    gb_image *excess = gb_image_borrow((gb_image_desc){GB_RGBA32F, width, height});
    gb_run_kernel(frame, &(gb_kernel){"passes/bloom_excess.comp", .width = width, .height = height,
                                      .bindings = {{"gb_shrink", .numbers = {shrink}},
                                                   {"gb_threshold", .numbers = {frame->settings->bloom->threshold}},
                                                   {"gb_destination", excess}}});
    return excess;
}

// Shrinking and enlarging add a variance of their own, a quarter of a cell squared.
static gb_image *spread(const gb_image *excess, double sigma, int shrink) {
    double cells = sigma / shrink;
    return excess ? gb_blur(excess, shrink > 1 ? sqrt(cells * cells - 0.25) : sigma, GB_BLUR_GAUSSIAN) : NULL;
}

static void run(gb_frame *frame, GB_NO_DATA) {
    const gb_bloom *bloom = frame->settings->bloom;
    double sigma = bloom->radius * gb_picture_height(frame->settings, frame->view.optics.height);
    int shrink = (int)fmin(fmax(sigma * TIGHT_SHARE / 1.5, 1), MAX_SHRINK);
    gb_image *excess = find_excess(frame, shrink);
    gb_image *tight = spread(excess, sigma * TIGHT_SHARE, shrink), *wide = spread(excess, sigma, shrink);
    gb_run_kernel(frame, &(gb_kernel){"passes/bloom.comp", .bindings = {{"gb_shrink", .numbers = {shrink}},
                                                                        {"gb_intensity", .numbers = {bloom->intensity}},
                                                                        {"gb_tight", tight, {.linear = true}},
                                                                        {"gb_wide", wide, {.linear = true}}}});
    gb_image_return(excess);
    gb_image_return(tight);
    gb_image_return(wide);
}

const gb_pass gb_bloom_pass = {"bloom", GB_STAGE_EFFECTS, access, run};
