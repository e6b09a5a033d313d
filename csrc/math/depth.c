#include "math/depth.h"

#include "base/memory.h"

#include <float.h>

GB_INLINE bool is_filled(float depth) {
    return (depth != 0) & (fabsf(depth) <= FLT_MAX);
}

GB_VECTORISED void gb_depth_from_raw(const gb_optics *optics, const float *raw, size_t count, float *depth) {
    gb_depth_terms terms = gb_optics_depth_terms(optics);
    float b = (float)terms.b, d = (float)terms.d;
    if (optics->is_orthographic) // a difference of large numbers, so in double
        for (size_t i = 0; i < count; i++) depth[i] = raw[i] > 0 ? (float)(terms.a * raw[i] + terms.b) : 0;
    else
        for (size_t i = 0; i < count; i++) depth[i] = raw[i] > 0 ? b / (raw[i] + d) : 0;
}

GB_VECTORISED void gb_distance_from_depth(const gb_optics *optics, const float *depth, float *distance) {
    int width = optics->width;
    float step = optics->is_orthographic ? 0 : (float)(1 / optics->fx);
    for (int row = 0; row < optics->height; row++, depth += width, distance += width) {
        double y = optics->is_orthographic ? 0 : (row - optics->cy) / optics->fy;
        float center = (float)(optics->cx + optics->skew * y), rest = (float)(1 + y * y);
        for (int column = 0; column < width; column++) {
            float x = ((float)column - center) * step;
            distance[column] = depth[column] * sqrtf(x * x + rest);
        }
    }
}

// One coordinate along an image row: position = start + offset × start_step + depth × (ray + offset × ray_step).
typedef struct {
    float start, start_step, ray, ray_step;
} row_axis;

GB_INLINE row_axis axis_of(bool is_orthographic, double eye, double ray, double across, double forward) {
    if (is_orthographic) return (row_axis){(float)(eye + ray), (float)across, (float)forward, 0};
    return (row_axis){(float)eye, 0, (float)ray, (float)across};
}

GB_INLINE float coordinate(row_axis axis, float offset, float depth) {
    return axis.start + (offset * axis.start_step + depth * (axis.ray + offset * axis.ray_step));
}

GB_VECTORISED void gb_positions_from_depth(const gb_optics *optics, const float *restrict depth,
                                           float *restrict positions) {
    gb_rays rays = gb_optics_rays(optics);
    gb_vec3 eye = gb_eye(optics);
    int width = optics->width, middle = width / 2; // offsets from the middle keep the rounding small
    for (int row = 0; row < optics->height; row++, depth += width, positions += 3 * (size_t)width) {
        gb_vec3 ray = gb_add(rays.first, gb_add(gb_scale(rays.across, middle), gb_scale(rays.down, row)));
        row_axis x = axis_of(optics->is_orthographic, eye.x, ray.x, rays.across.x, rays.forward.x);
        row_axis y = axis_of(optics->is_orthographic, eye.y, ray.y, rays.across.y, rays.forward.y);
        row_axis z = axis_of(optics->is_orthographic, eye.z, ray.z, rays.across.z, rays.forward.z);
        float *position = positions;
        for (int column = 0; column < width; column++, position += 3) {
            float offset = (float)(column - middle), along = is_filled(depth[column]) ? depth[column] : NAN;
            position[0] = coordinate(x, offset, along);
            position[1] = coordinate(y, offset, along);
            position[2] = coordinate(z, offset, along);
        }
    }
}

enum { SPAN = 256, APRON = 2 };

// Part of an image row; NaN where empty or outside the image.
GB_INLINE void load_span(const gb_optics *optics, const float *depth, int row, int first,
                         float span[SPAN + 2 * APRON]) {
    for (int i = 0; i < SPAN + 2 * APRON; i++) span[i] = NAN;
    if (row < 0 || row >= optics->height) return;
    const float *line = depth + (size_t)row * (size_t)optics->width;
    int begin = GB_MAX(first - APRON, 0), end = GB_MIN(first + SPAN + APRON, optics->width);
    for (int column = begin; column < end; column++)
        span[column - first + APRON] = is_filled(line[column]) ? line[column] : NAN;
}

// How badly two neighbours predict the centre. A side with one neighbour is a last resort; with none, no resort.
GB_INLINE float misfit(float center, float one, float two, bool is_orthographic) {
    float error = fabsf(is_orthographic ? 2 * one - two - center : center * (2 / one - 1 / two) - 1);
    float step = fabsf(one - center) / center;
    return error < 1e30F ? error : step < 1e6F ? 1e31F * (1 + step) : INFINITY;
}

// The change per pixel of the quantity that is linear on a plane: depth itself, or centre depth / depth in perspective.
GB_INLINE float slope(float before2, float before, float center, float after, float after2, bool is_orthographic) {
    float behind = misfit(center, before, before2, is_orthographic),
          ahead = misfit(center, after, after2, is_orthographic);
    float neighbour = ahead < behind ? after : before, side = ahead < behind ? 1.0F : -1.0F;
    float change = is_orthographic ? neighbour - center : (center - neighbour) / neighbour;
    return GB_MIN(ahead, behind) < INFINITY ? side * change : 0;
}

GB_INLINE void normals_of_span(const gb_optics *optics, const float *depth, int row, int first, float *restrict normal,
                               bool is_orthographic) {
    float lines[2 * APRON + 1][SPAN + 2 * APRON];
    for (int i = 0; i <= 2 * APRON; i++) load_span(optics, depth, row + i - APRON, first, lines[i]);
    float right[3], up[3], back[3];
    gb_store3(gb_column(&optics->pose, 0), right), gb_store3(gb_column(&optics->pose, 1), up);
    gb_store3(gb_column(&optics->pose, 2), back);
    float fx = (float)optics->fx, fy = (float)optics->fy, skew = (float)optics->skew;
    float from_cx = (float)(first - optics->cx), from_cy = (float)(row - optics->cy);
    int count = GB_MIN(SPAN, optics->width - first);
    for (int i = 0; i < count; i++, normal += 3) {
        float center = lines[2][i + 2];
        float across = slope(lines[2][i], lines[2][i + 1], center, lines[2][i + 3], lines[2][i + 4], is_orthographic);
        float down = slope(lines[0][i + 2], lines[1][i + 2], center, lines[3][i + 2], lines[4][i + 2], is_orthographic);
        // The plane's equation in view space follows from the two slopes.
        float sign = is_orthographic ? 1.0F : -1.0F;
        float x = sign * across * fx, y = -sign * (down * fy + across * skew);
        float z = is_orthographic ? 1 : 1 - across * ((float)i + from_cx) - down * from_cy;
        float scale = is_filled(center) ? 1 / sqrtf(x * x + y * y + z * z) : 0;
        normal[0] = (x * right[0] + y * up[0] + z * back[0]) * scale;
        normal[1] = (x * right[1] + y * up[1] + z * back[1]) * scale;
        normal[2] = (x * right[2] + y * up[2] + z * back[2]) * scale;
    }
}

GB_VECTORISED void gb_normals_from_depth_image(const gb_optics *optics, const float *depth, float *normals) {
    for (int row = 0; row < optics->height; row++) {
        for (int first = 0; first < optics->width; first += SPAN) {
            float *span = normals + 3 * ((size_t)row * (size_t)optics->width + (size_t)first);
            if (optics->is_orthographic)
                normals_of_span(optics, depth, row, first, span, true);
            else
                normals_of_span(optics, depth, row, first, span, false);
        }
    }
}
