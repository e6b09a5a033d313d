#include "math/depth.h"

#include "base/memory.h"
#include "base/share.h"
#include "base/vectorised.h"
#include "math/lanes.h"

#include <float.h>
#include <string.h>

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

// Eight pixels' positions are three vectors, whose lanes take turns at x, y and z.
typedef struct {
    gb_lanes parts[3];
} eight_points;

GB_INLINE eight_points repeated(gb_vec3 point) {
    float x = (float)point.x, y = (float)point.y, z = (float)point.z;
    return (eight_points){{{x, y, z, x, y, z, x, y}, {z, x, y, z, x, y, z, x}, {y, z, x, y, z, x, y, z}}};
}

// Each pixel's depth under its three coordinates; NaN if it is empty.
GB_INLINE eight_points spread(const float *depth) {
    gb_lanes d = *(const gb_lanes *)depth;
    d = (gb_lanes)((gb_lane_bits)d | (d == 0) | (d * 0 != 0)); // all bits set are a NaN
    return (eight_points){{{d[0], d[0], d[0], d[1], d[1], d[1], d[2], d[2]},
                           {d[2], d[3], d[3], d[3], d[4], d[4], d[4], d[5]},
                           {d[5], d[5], d[6], d[6], d[6], d[7], d[7], d[7]}}};
}

// Along an image row, a pixel's ray is middle + offset × across. Offsets from the middle keep the rounding small.
typedef struct {
    eight_points eye, forward, middle, across, offsets;
} row_rays;

GB_INLINE void place_eight(row_rays *row, const float *depth, float *positions, bool is_orthographic) {
    eight_points along = spread(depth);
    for (int i = 0; i < 3; i++) {
        gb_lanes aside = row->offsets.parts[i] * row->across.parts[i];
        ((gb_lanes *)positions)[i] = is_orthographic
                                         ? row->middle.parts[i] + (aside + along.parts[i] * row->forward.parts[i])
                                         : row->eye.parts[i] + along.parts[i] * (row->middle.parts[i] + aside);
        row->offsets.parts[i] += (float)GB_LANES;
    }
}

GB_INLINE void place_rows(const gb_optics *optics, const float *depth, float *positions, bool is_orthographic) {
    static const eight_points columns = {
        {{0, 0, 0, 1, 1, 1, 2, 2}, {2, 3, 3, 3, 4, 4, 4, 5}, {5, 5, 6, 6, 6, 7, 7, 7}}};
    gb_rays rays = gb_optics_rays(optics);
    size_t width = (size_t)optics->width, rest = width % GB_LANES, middle = width / 2;
    row_rays row = {repeated(gb_eye(optics)), repeated(rays.forward), .across = repeated(rays.across)};
    for (int y = 0; y < optics->height; y++, depth += width, positions += 3 * width) {
        gb_vec3 ray = gb_add(rays.first, gb_add(gb_scale(rays.across, (double)middle), gb_scale(rays.down, y)));
        row.middle = repeated(is_orthographic ? gb_add(gb_eye(optics), ray) : ray);
        for (int i = 0; i < 3; i++) row.offsets.parts[i] = columns.parts[i] - (float)middle;
        for (size_t x = 0; x < width - rest; x += GB_LANES)
            place_eight(&row, depth + x, positions + 3 * x, is_orthographic);
        if (!rest) continue;
        float last_depths[GB_LANES] = {0}, last_positions[3 * GB_LANES];
        memcpy(last_depths, depth + width - rest, rest * sizeof *depth);
        place_eight(&row, last_depths, last_positions, is_orthographic);
        memcpy(positions + 3 * (width - rest), last_positions, 3 * rest * sizeof *positions);
    }
}

GB_VECTORISED void gb_positions_from_depth(const gb_optics *optics, const float *depth, float *positions) {
    if (optics->is_orthographic)
        place_rows(optics, depth, positions, true);
    else
        place_rows(optics, depth, positions, false);
}

enum { SPAN = 128, APRON = 2 };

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
    // Minima that drop a NaN on their left, in place of branches, let the caller's loop be vectorised.
    float resort = 3e32F * (1 + fabsf((one - center) / center)); // infinite past a million times the depth
    resort = GB_MIN(resort, INFINITY);
    return GB_MIN(error, resort);
}

// The change per pixel of the quantity that is linear on a plane: depth itself, or centre depth / depth in perspective.
// `stride` leads to the next pixel along the axis. In one loop, the compiler would not vectorise these choices.
GB_INLINE void find_slopes(const float *center, ptrdiff_t stride, bool is_orthographic, float slopes[SPAN]) {
    float behind[SPAN], ahead[SPAN];
    for (int i = 0; i < SPAN; i++) {
        behind[i] = misfit(center[i], center[i - stride], center[i - 2 * stride], is_orthographic);
        ahead[i] = misfit(center[i], center[i + stride], center[i + 2 * stride], is_orthographic);
    }
    for (int i = 0; i < SPAN; i++) {
        float before = center[i - stride], after = center[i + stride];
        float neighbour = ahead[i] < behind[i] ? after : before, side = ahead[i] < behind[i] ? 1.0F : -1.0F;
        slopes[i] = side * (is_orthographic ? neighbour - center[i] : (center[i] - neighbour) / neighbour);
    }
    for (int i = 0; i < SPAN; i++) slopes[i] = GB_MIN(ahead[i], behind[i]) < INFINITY ? slopes[i] : 0;
}

GB_INLINE void normals_of_span(const gb_optics *optics, const float *depth, int row, int first, float *restrict normal,
                               bool is_orthographic) {
    const ptrdiff_t stride = SPAN + 2 * APRON;
    float lines[(2 * APRON + 1) * (SPAN + 2 * APRON)], across[SPAN], down[SPAN];
    for (int i = 0; i <= 2 * APRON; i++) load_span(optics, depth, row + i - APRON, first, lines + i * stride);
    const float *center = lines + APRON * stride + APRON;
    find_slopes(center, 1, is_orthographic, across), find_slopes(center, stride, is_orthographic, down);
    float right[3], up[3], back[3];
    gb_store3(gb_column(&optics->pose, 0), right), gb_store3(gb_column(&optics->pose, 1), up);
    gb_store3(gb_column(&optics->pose, 2), back);
    float fx = (float)optics->fx, fy = (float)optics->fy, skew = (float)optics->skew;
    float from_cx = (float)(first - optics->cx), from_cy = (float)(row - optics->cy);
    int count = GB_MIN(SPAN, optics->width - first);
    for (int i = 0; i < count; i++, normal += 3) {
        // The plane's equation in view space follows from the two slopes.
        float sign = is_orthographic ? 1.0F : -1.0F;
        float x = sign * across[i] * fx, y = -sign * (down[i] * fy + across[i] * skew);
        float z = is_orthographic ? 1 : 1 - across[i] * ((float)i + from_cx) - down[i] * from_cy;
        float scale = (center[i] * 0 + 1) / sqrtf(x * x + y * y + z * z); // NaN if it is empty
        scale = GB_MAX(scale, 0.0F);
        normal[0] = (x * right[0] + y * up[0] + z * back[0]) * scale;
        normal[1] = (x * right[1] + y * up[1] + z * back[1]) * scale;
        normal[2] = (x * right[2] + y * up[2] + z * back[2]) * scale;
    }
}

typedef struct {
    const gb_optics *optics;
    const float *depth;
    float *normals;
} images;

GB_VECTORISED static void normals_of_rows(const void *context, size_t first_row, size_t end_row) {
    const images *in = context;
    for (size_t row = first_row; row < end_row; row++) {
        for (int first = 0; first < in->optics->width; first += SPAN) {
            float *span = in->normals + 3 * (row * (size_t)in->optics->width + (size_t)first);
            if (in->optics->is_orthographic)
                normals_of_span(in->optics, in->depth, (int)row, first, span, true);
            else
                normals_of_span(in->optics, in->depth, (int)row, first, span, false);
        }
    }
}

void gb_normals_from_depth_image(const gb_optics *optics, const float *depth, float *normals) {
    gb_share_rows(optics->width, optics->height, normals_of_rows, &(images){optics, depth, normals});
}
