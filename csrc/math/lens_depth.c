#include "math/lens_depth.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/share.h"

static const gb_vec3 NOWHERE = {NAN, NAN, NAN};

typedef struct {
    const gb_lens *lens;
    const gb_optics *optics;
    const float *depth;
    float *result;
} images;

// As gb_lens_rays, but gives the points at these depths: relative to the eye, in world axes.
static size_t points_from(const images *in, size_t first, gb_vec3 *points) {
    size_t count = (size_t)gb_lens_rays(in->lens, in->optics, first, points);
    for (size_t i = 0; i < count; i++) {
        float along = in->depth[first + i];
        points[i] = along == 0 || !isfinite(along)
                        ? NOWHERE
                        : gb_transform_direction(&in->optics->pose, gb_scale(points[i], along));
    }
    return count;
}

static void place_rows(const void *context, size_t first_row, size_t end_row) {
    const images *in = context;
    gb_vec3 eye = gb_eye(in->optics), points[GB_RAY_SPAN];
    size_t width = (size_t)in->optics->width;
    for (size_t first = first_row * width, count = 0; first < end_row * width; first += count) {
        count = points_from(in, first, points);
        for (size_t i = 0; i < count; i++) gb_store3(gb_add(eye, points[i]), in->result + 3 * (first + i));
    }
}

void gb_lens_positions(const gb_lens *lens, const gb_optics *optics, const float *depth, float *positions) {
    gb_share_rows(optics->width, optics->height, place_rows, &(images){lens, optics, depth, positions});
}

// How far the centre is from the line through two neighbours. A side with one neighbour is a last resort.
static double misfit(gb_vec3 center, gb_vec3 one, gb_vec3 two) {
    gb_vec3 step = gb_sub(one, center);
    if (isnan(one.x)) return INFINITY;
    if (isnan(two.x)) return 1e100 * gb_length(step);
    return gb_length(gb_cross(step, gb_normalize(gb_sub(two, one))));
}

// The surface's direction along one image axis, on which the pixel is `at` of `length`. NaN without neighbours.
static gb_vec3 tangent(const gb_vec3 *center, ptrdiff_t stride, int at, int length) {
    gb_vec3 taps[5];
    for (int i = -2; i <= 2; i++) taps[i + 2] = at + i >= 0 && at + i < length ? center[i * stride] : NOWHERE;
    bool ahead = misfit(*center, taps[3], taps[4]) < misfit(*center, taps[1], taps[0]);
    return gb_sub(taps[ahead ? 3 : 1], *center);
}

static gb_vec3 normal_at(const gb_optics *optics, const gb_vec3 *point, int column, int row) {
    if (isnan(point->x)) return (gb_vec3){0};
    gb_vec3 normal =
        gb_cross(tangent(point, 1, column, optics->width), tangent(point, optics->width, row, optics->height));
    if (!(gb_length(normal) > 0)) normal = *point;
    return gb_normalize(gb_scale(normal, gb_dot(normal, *point) > 0 ? -1 : 1));
}

// It needs the points of two more rows on each side.
static void normals_of_rows(const void *context, size_t first_row, size_t end_row) {
    const images *in = context;
    size_t width = (size_t)in->optics->width, start = (first_row - GB_MIN(first_row, 2)) * width;
    size_t count = GB_MIN(end_row + 2, (size_t)in->optics->height) * width - start;
    gb_vec3 *points = gb_allocate(count, sizeof *points);
    if (!points) return;
    for (size_t done = 0; done < count;) done += points_from(in, start + done, points + done);
    for (size_t row = first_row, pixel = row * width; row < end_row; row++)
        for (int column = 0; column < in->optics->width; column++, pixel++)
            gb_store3(normal_at(in->optics, points + (pixel - start), column, (int)row), in->result + 3 * pixel);
    free(points);
}

bool gb_lens_normals(const gb_lens *lens, const gb_optics *optics, const float *depth, float *normals) {
    enum { ROWS = 48 };
    gb_share((size_t)optics->height, ROWS, normals_of_rows, &(images){lens, optics, depth, normals});
    return !gb_failed();
}
