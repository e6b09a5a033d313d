#include "math/lens_depth.h"

#include "base/memory.h"

static const gb_vec3 NOWHERE = {NAN, NAN, NAN};

// As gb_lens_rays, but gives the points at these depths: relative to the eye, in world axes.
static size_t points_from(const gb_lens *lens, const gb_optics *optics, const float *depth, size_t first,
                          gb_vec3 *points) {
    size_t count = (size_t)gb_lens_rays(lens, optics, first, points);
    for (size_t i = 0; i < count; i++) {
        float along = depth[first + i];
        points[i] = along == 0 || !isfinite(along) ? NOWHERE
                                                   : gb_transform_direction(&optics->pose, gb_scale(points[i], along));
    }
    return count;
}

void gb_lens_positions(const gb_lens *lens, const gb_optics *optics, const float *depth, float *positions) {
    gb_vec3 eye = gb_eye(optics), points[GB_RAY_SPAN];
    for (size_t first = 0, count = 0; first < gb_pixel_count(optics); first += count) {
        count = points_from(lens, optics, depth, first, points);
        for (size_t i = 0; i < count; i++) gb_store3(gb_add(eye, points[i]), positions + 3 * (first + i));
    }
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

bool gb_lens_normals(const gb_lens *lens, const gb_optics *optics, const float *depth, float *normals) {
    gb_vec3 *points = gb_allocate(gb_pixel_count(optics), sizeof *points), *point = points;
    if (!points) return false;
    for (size_t first = 0; first < gb_pixel_count(optics);)
        first += points_from(lens, optics, depth, first, points + first);
    for (int row = 0; row < optics->height; row++)
        for (int column = 0; column < optics->width; column++, normals += 3)
            gb_store3(normal_at(optics, point++, column, row), normals);
    free(points);
    return true;
}
