#include "math/lens_depth.h"

#include "base/memory.h"

static const gb_vec3 NOWHERE = {NAN, NAN, NAN};

// Relative to the eye, in world axes.
static gb_vec3 point_at(const gb_lens *lens, const gb_optics *optics, const float *depth, int column, int row) {
    float along = depth[(size_t)row * (size_t)optics->width + (size_t)column];
    if (along == 0 || !isfinite(along)) return NOWHERE;
    return gb_transform_direction(&optics->pose, gb_scale(gb_lens_ray(lens, optics, column, row), along));
}

void gb_lens_positions(const gb_lens *lens, const gb_optics *optics, const float *depth, float *positions) {
    for (int row = 0; row < optics->height; row++)
        for (int column = 0; column < optics->width; column++, positions += 3)
            gb_store3(gb_add(gb_eye(optics), point_at(lens, optics, depth, column, row)), positions);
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
    for (int row = 0; row < optics->height; row++)
        for (int column = 0; column < optics->width; column++) *point++ = point_at(lens, optics, depth, column, row);
    point = points;
    for (int row = 0; row < optics->height; row++)
        for (int column = 0; column < optics->width; column++, normals += 3)
            gb_store3(normal_at(optics, point++, column, row), normals);
    free(points);
    return true;
}
