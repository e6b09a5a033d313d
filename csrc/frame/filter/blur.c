#include "frame/filter/blur.h"

#include "base/error.h"
#include "frame/kernel.h"
#include "gpu/gpu.h"

#include <stdio.h>

enum { MAX_TAPS = GB_MAX_BLUR_RADIUS + 1, MAX_RUN_RADIUS = 8 };
enum { RUN = 8 }; // as in blur_runs.comp

typedef struct {
    int count;
    float taps[MAX_TAPS][3]; // x and y in the source's pixels, and weight
} tap_set;

static const tap_set ONE_TAP = {1, {{0, 0, 1}}};
// (1, 3, 3, 1) / 8 along both axes. A plain 2×2 mean would let fine stripes alias.
static const tap_set BINOMIAL_DOWN = {
    4, {{-.75F, -.75F, .25F}, {.75F, -.75F, .25F}, {-.75F, .75F, .25F}, {.75F, .75F, .25F}}};
// Bjørge, "Bandwidth-Efficient Rendering", SIGGRAPH 2015.
static const tap_set KAWASE_DOWN = {5, {{0, 0, .5F}, {-1, -1, .125F}, {1, -1, .125F}, {-1, 1, .125F}, {1, 1, .125F}}};
static const tap_set KAWASE_UP = {8,
                                  {{-.5F, 0, 1.F / 12},
                                   {.5F, 0, 1.F / 12},
                                   {0, -.5F, 1.F / 12},
                                   {0, .5F, 1.F / 12},
                                   {-.25F, -.25F, 1.F / 6},
                                   {.25F, -.25F, 1.F / 6},
                                   {-.25F, .25F, 1.F / 6},
                                   {.25F, .25F, 1.F / 6}}};

typedef struct {
    const tap_set *taps;
    double scale, shift;     // a pixel lies at pixel * scale + shift in the source
    const gb_image *sharper; // if given, the taps have only `share` of the result, and this has the rest
    double share;
    bool nearest;
} resampling;

static void resample(gb_image *destination, const gb_image *source, resampling how) {
    if (!destination || gb_failed()) return;
    char count[32];
    (void)snprintf(count, sizeof count, "#define GB_TAPS %d", how.taps->count);
    gb_array taps = {GB_FLOAT32, 2, {(size_t)how.taps->count, 3}, (void *)how.taps->taps};
    gb_run_kernel(NULL, &(gb_kernel){"passes/blur_taps.comp",
                                     {count, how.sharper ? "#define GB_BLEND" : NULL},
                                     destination->desc.width,
                                     destination->desc.height,
                                     .bindings = {{"gb_source", source, {.linear = !how.nearest}},
                                                  {"gb_destination", destination},
                                                  {"gb_mapping", .numbers = {how.scale, how.shift}},
                                                  {"gb_taps", .array = taps},
                                                  {"gb_sharper", how.sharper},
                                                  {"gb_share", .numbers = {how.share}}}});
}

static void add_tap(tap_set *set, int axis, float offset, float weight) {
    set->taps[set->count][axis] = offset;
    set->taps[set->count++][2] = weight;
}

// One bilinear tap between two pixels stands for both.
static tap_set merge_pairs(const gb_blur_profile *filter, int axis) {
    tap_set set = {0};
    add_tap(&set, axis, 0, filter->weights[0]);
    for (int i = 1; i <= filter->radius; i += 2) {
        float weight = filter->weights[i] + filter->weights[i + 1];
        if (weight <= 0) break;
        float offset = (float)i + filter->weights[i + 1] / weight;
        add_tap(&set, axis, -offset, weight);
        add_tap(&set, axis, offset, weight);
    }
    return set;
}

static void filter_in_runs(gb_image *destination, const gb_image *source, const gb_blur_profile *filter, int axis) {
    if (gb_failed()) return;
    char radius[64];
    (void)snprintf(radius, sizeof radius, "#define GB_RADIUS %d", filter->radius);
    int grid[2] = {source->desc.width, source->desc.height};
    grid[axis] = (grid[axis] + RUN - 1) / RUN;
    gb_array weights = {GB_FLOAT32, 1, {(size_t)filter->radius + 1}, (void *)filter->weights};
    gb_run_kernel(NULL, &(gb_kernel){"passes/blur_runs.comp",
                                     {radius},
                                     grid[0],
                                     grid[1],
                                     .bindings = {{"gb_source", source},
                                                  {"gb_destination", destination},
                                                  {"gb_axis", .numbers = {!axis, axis}},
                                                  {"gb_weights", .array = weights}}});
}

// Runs compile more slowly than taps, which only a large image repays.
static void filter_axis(gb_image *destination, const gb_image *source, const gb_blur_profile *filter, int axis) {
    enum { LARGE_PIXELS = 1 << 18 };
    if (gb_failed()) return;
    if (gb_gpu_is_software() && filter->radius <= MAX_RUN_RADIUS &&
        source->desc.width * source->desc.height > LARGE_PIXELS) {
        filter_in_runs(destination, source, filter, axis);
    } else {
        tap_set taps = merge_pairs(filter, axis);
        resample(destination, source, (resampling){&taps, .scale = 1});
    }
}

static gb_image *borrow(int width, int height) {
    return gb_image_borrow((gb_image_desc){GB_RGBA32F, width, height});
}

static void filter_both_axes(gb_image *destination, const gb_image *source, const gb_blur_profile *filter) {
    gb_image *between = borrow(source->desc.width, source->desc.height);
    filter_axis(between, source, filter, 0);
    filter_axis(destination, between, filter, 1);
    gb_image_return(between);
}

// NOLINTNEXTLINE(misc-no-recursion): one call for each level
static void blur_level(gb_image *destination, const gb_image *source, gb_blur_plan plan, bool is_kawase) {
    if (plan.halvings == 0) {
        filter_both_axes(destination, source, &plan.top);
        return;
    }
    gb_image *half = borrow(gb_halved_side(source->desc.width), gb_halved_side(source->desc.height));
    if (!half) return;
    resample(half, source, (resampling){is_kawase ? &KAWASE_DOWN : &BINOMIAL_DOWN, .scale = 2, .shift = -1.5});
    resampling doubling = {is_kawase ? &KAWASE_UP : &ONE_TAP, .scale = 0.5, .shift = 0.75};
    if (--plan.halvings > 0 || plan.top.radius) {
        gb_image *blurred = borrow(half->desc.width, half->desc.height);
        blur_level(blurred, half, plan, is_kawase);
        gb_image_return(half);
        half = blurred;
    } else {
        doubling.sharper = source;
        doubling.share = 1 - plan.sharp_share;
    }
    resample(destination, half, doubling);
    gb_image_return(half);
}

void gb_blur_into(gb_image *destination, const gb_image *source, double sigma, gb_blur_method method) {
    if (gb_failed()) return;
    gb_blur_plan plan = gb_plan_blur(sigma, method);
    if (plan.halvings || plan.top.radius)
        blur_level(destination, source, plan, method == GB_BLUR_KAWASE);
    else
        resample(destination, source, (resampling){&ONE_TAP, .scale = 1, .nearest = true});
}

gb_image *gb_blur(const gb_image *source, double sigma, gb_blur_method method) {
    gb_image *result = gb_failed() ? NULL : borrow(source->desc.width, source->desc.height);
    gb_blur_into(result, source, sigma, method);
    return gb_failed() ? NULL : result;
}
