#include "frame/filter/blur_host.h"

#include "base/block.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/share.h"
#include "base/vectorised.h"
#include "math/lanes.h"

#include <string.h>

enum { MAX_TAPS = 2 * GB_MAX_BLUR_RADIUS + 1 };

typedef struct {
    float *values;
    int width, height, channels;
} picture;

// Along either axis, pixel i is the sum over k of weights[k] × source[(i × stride + first + k) / repeats].
typedef struct {
    int stride, first, repeats, count;
    float weights[MAX_TAPS];
} sweep;

static const sweep HALVE = {2, -3, 1, 4, {.125F, .375F, .375F, .125F}};
static const sweep DOUBLE = {1, 1, 2, 3, {.25F, .5F, .25F}}; // bilinear, on pixels that are each taken twice

static sweep sweep_of(const gb_blur_profile *profile) {
    int radius = profile->radius;
    while (profile->weights[radius] < 1e-20F) radius--; // subnormal products are slow
    sweep made = {1, -radius, 1, 2 * radius + 1};
    for (int k = 0; k < made.count; k++) made.weights[k] = profile->weights[abs(k - radius)];
    return made;
}

static size_t row_length(const picture *image) {
    return (size_t)image->width * (size_t)image->channels;
}

static size_t length_of(const picture *image) {
    return row_length(image) * (size_t)image->height;
}

GB_VECTORISED static void sum_rows(const float *const *rows, const sweep *how, size_t length, float *result) {
    enum { VECTORS = 4, BLOCK = GB_LANES * VECTORS };
    size_t start = 0;
    for (; start + BLOCK <= length; start += BLOCK) {
        gb_lanes sums[VECTORS] = {0};
        for (int k = 0; k < how->count; k++)
            for (int i = 0; i < VECTORS; i++) sums[i] += how->weights[k] * ((const gb_lanes *)(rows[k] + start))[i];
        for (int i = 0; i < VECTORS; i++) ((gb_lanes *)(result + start))[i] = sums[i];
    }
    for (; start < length; start++) {
        float sum = 0;
        for (int k = 0; k < how->count; k++) sum += how->weights[k] * rows[k][start];
        result[start] = sum;
    }
}

GB_INLINE int source_of(int place, int repeats, int side) {
    return GB_MIN(GB_MAX(place, 0) >> (repeats - 1), side - 1);
}

// Lays out `count` pixels of a row of `side`, in the order of a sweep. It may write three floats too many.
static void lay_out(const float *row, int side, int channels, sweep how, int count, float *result) {
    for (int i = 0; i < count; i++, result += channels)
        memcpy(result, row + (ptrdiff_t)source_of(i * how.stride + how.first, how.repeats, side) * channels,
               4 * sizeof *row);
}

static void sweep_across(float *row, float *spare, const picture *source, const sweep *how, int width, float *result) {
    int channels = source->channels, sums = (width - 1) * how->stride + 1;
    lay_out(row, source->width, channels, (sweep){1, how->first, how->repeats}, sums + how->count - 1, spare);
    const float *shifted[MAX_TAPS];
    for (int k = 0; k < how->count; k++) shifted[k] = spare + (ptrdiff_t)k * channels;
    sum_rows(shifted, how, (size_t)sums * (size_t)channels, how->stride == 1 ? result : row);
    if (how->stride == 1) return;
    lay_out(row, sums, channels, (sweep){how->stride, 0, 1}, width, spare);
    memcpy(result, spare, (size_t)width * (size_t)channels * sizeof *result);
}

typedef struct {
    const picture *destination, *source;
    sweep how;
} pass;

// Both axes, a row at a time, so that each picture passes through the cache once.
static void sweep_rows(const void *context, size_t first, size_t end) {
    const pass *p = context;
    const picture *destination = p->destination, *source = p->source;
    const sweep *how = &p->how;
    size_t room = 4 * (size_t)(GB_MAX(source->width, 2 * destination->width) + MAX_TAPS);
    float *scratch = gb_allocate(2 * room, sizeof *scratch);
    for (int y = (int)first; scratch && y < (int)end; y++) {
        const float *rows[MAX_TAPS];
        for (int k = 0; k < how->count; k++)
            rows[k] = source->values + row_length(source) * (size_t)source_of(y * how->stride + how->first + k,
                                                                              how->repeats, source->height);
        sum_rows(rows, how, row_length(source), scratch);
        sweep_across(scratch, scratch + room, source, how, destination->width,
                     destination->values + row_length(destination) * (size_t)y);
    }
    free(scratch);
}

static void sweep_into(const picture *destination, const picture *source, sweep how) {
    enum { ROWS = 32 }; // neighbouring rows read the same ones
    size_t piece = GB_MAX(ROWS, (1 << 16) / row_length(destination));
    if (source->values && destination->values)
        gb_share((size_t)destination->height, piece, sweep_rows, &(pass){destination, source, how});
}

static picture new_picture(int width, int height, int channels) {
    picture made = {NULL, width, height, channels};
    if (!gb_failed()) made.values = gb_allocate_raw(length_of(&made), sizeof *made.values);
    return made;
}

static void mix_in(const picture *destination, const picture *source, float share) {
    const float *both[] = {destination->values, source->values};
    sum_rows(both, &(sweep){.count = 2, .weights = {1 - share, share}}, length_of(source), destination->values);
}

// NOLINTNEXTLINE(misc-no-recursion): one call for each level
static void blur_level(const picture *destination, const picture *source, gb_blur_plan plan) {
    if (plan.halvings == 0) {
        sweep_into(destination, source, sweep_of(&plan.top));
        return;
    }
    picture half = new_picture(gb_halved_side(source->width), gb_halved_side(source->height), source->channels);
    bool is_last = --plan.halvings == 0 && !plan.top.radius;
    sweep_into(&half, source, HALVE);
    if (!is_last) {
        picture blurred = new_picture(half.width, half.height, half.channels);
        blur_level(&blurred, &half, plan);
        free(half.values);
        half = blurred;
    }
    sweep_into(destination, &half, DOUBLE);
    if (is_last && source->values && destination->values) mix_in(destination, source, (float)plan.sharp_share);
    free(half.values);
}

GB_VECTORISED static void widen(const uint8_t *restrict bytes, size_t count, float *restrict values) {
    for (size_t i = 0; i < count; i++) values[i] = bytes[i];
}

GB_VECTORISED static void narrow(const float *restrict values, size_t count, uint8_t *restrict bytes) {
    for (size_t i = 0; i < count; i++) bytes[i] = (uint8_t)(values[i] + 0.5F); // NOLINT(bugprone-incorrect-roundings)
}

void gb_blur_on_host(const gb_array *image, gb_blur_plan plan, void *result) {
    int width = (int)image->shape[1], height = (int)image->shape[0],
        channels = image->ndim == 3 ? (int)image->shape[2] : 1;
    if (!plan.halvings && !plan.top.radius) {
        memcpy(result, image->data, gb_array_bytes(image));
    } else if (image->dtype == GB_FLOAT32) {
        blur_level(&(picture){result, width, height, channels}, &(picture){image->data, width, height, channels}, plan);
    } else {
        picture source = new_picture(width, height, channels), blurred = new_picture(width, height, channels);
        if (source.values && blurred.values) {
            widen(image->data, length_of(&source), source.values);
            blur_level(&blurred, &source, plan);
            if (!gb_failed()) narrow(blurred.values, length_of(&blurred), result);
        }
        free(source.values), free(blurred.values);
    }
}
