#include "job/antialias.h"

#include "base/memory.h"
#include "frame/kernel.h"
#include "frame/light/shading.h"

// The least squared distance between points of the lattice (i, i × generator) modulo `modulus`; 0 if two share a row.
static int spacing(int modulus, int generator) {
    int least = modulus * modulus;
    for (int i = 1; i < modulus; i++) {
        int row = i * generator % modulus, x = GB_MIN(i, modulus - i), y = GB_MIN(row, modulus - row);
        least = GB_MIN(least, y ? x * x + y * y : 0);
    }
    return least;
}

// Each sample has a row and a column of its own, so near-level and near-upright edges get every step of coverage. The
// lattice has `count` points, or one more with its corner left out: for 4 and 16 that is the rotated grid.
static void choose_lattice(gb_average *average) {
    int best = 0;
    for (int modulus = average->count; modulus <= average->count + 1; modulus++) {
        for (int generator = 1; generator < modulus; generator++) {
            int candidate = spacing(modulus, generator);
            if (candidate > best) best = candidate, average->modulus = modulus, average->generator = generator;
        }
    }
}

gb_average gb_average_begin(int count, gb_buffers buffers, const gb_optics *optics) {
    gb_average average = {count};
    choose_lattice(&average);
    // Not borrowed, since the pool is recycled between samples.
    gb_image_desc desc = {GB_RGBA32F, optics->width, optics->height};
    if (buffers & GB_BIT(GB_HDR)) average.radiance = gb_image_create(desc);
    if (buffers & GB_BIT(GB_COLOR)) average.display = gb_image_create(desc);
    return average;
}

gb_optics gb_sample_optics(const gb_average *average, const gb_optics *optics, double span, int index) {
    int skipped = average->modulus - average->count;
    int row = (index + skipped) * average->generator % average->modulus - skipped;
    gb_optics shifted = *optics;
    shifted.cx += span * ((index + 0.5) / average->count - 0.5);
    shifted.cy += span * ((row + 0.5) / average->count - 0.5);
    return shifted;
}

static void accumulate(gb_frame *frame, gb_image *mean, gb_image *result, int index, const char *define) {
    gb_run_kernel(frame,
                  &(gb_kernel){"passes/antialias.comp",
                               {define, define ? gb_tonemap_define(frame) : NULL,
                                define && frame->traits.shows_sky ? "#define GB_SKY" : NULL},
                               .bindings = {{"gb_mean", mean},
                                            {"gb_result", result},
                                            {"gb_weight", .numbers = {1.0 / (index + 1)}},
                                            {"gb_is_last", .numbers = {index == frame->settings->samples - 1}}}});
}

void gb_average_add(gb_average *average, gb_frame *frame, int index) {
    if (average->display)
        accumulate(frame, average->display, gb_frame_image(frame, GB_COLOR, GB_RGBA8), index, "#define GB_DISPLAY\n");
    if (!average->radiance) return;
    gb_image *result = gb_frame_borrow(frame, GB_RGBA32F);
    accumulate(frame, average->radiance, result, index, NULL);
    gb_frame_replace(frame, GB_HDR, result);
}

void gb_average_end(gb_average *average) {
    gb_image_destroy(average->radiance);
    gb_image_destroy(average->display);
}
