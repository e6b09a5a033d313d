#include "geometry/cull.h"

#include "base/memory.h"
#include "base/vectorised.h"

#include <string.h>

enum { LANES = 16 };

// In pixels. Snapping moves a vertex by up to 1/512.
static const float SNAPPING = 1.0F / 448;
// In pixels. Few triangles with shorter edges than these span two pixel centres, or three.
static const float SHORT_EDGE = 0.5F, LONG_EDGE = 1.2F;
// Of a sum of products, relative to the sum of their sizes: ours and the shader's together.
static const float ROUNDING = 4e-7F;

// Stores row_weight × clip[row] + w_weight × clip.w, as a function of a point; with a unit normal if asked.
static void store_row(const gb_mat4 *m, int row, double row_weight, double w_weight, bool unit, float destination[4]) {
    gb_vec3 normal = gb_add(gb_scale(gb_row(m, row), row_weight), gb_scale(gb_row(m, 3), w_weight));
    double scale = unit && gb_length(normal) > 0 ? 1 / gb_length(normal) : 1;
    gb_store3(gb_scale(normal, scale), destination);
    destination[3] = (float)((row_weight * m->m[row][3] + w_weight * m->m[3][3]) * scale);
}

static gb_screen_row screen_row(const gb_mat4 *to_clip, const gb_mat4 *model, const gb_mat4 *product, int row,
                                double row_weight, double w_weight) {
    gb_screen_row result = {0};
    store_row(product, row, row_weight, w_weight, false, result.value);
    for (int k = 0; k < 4; k++) {
        double weight = fabs(row_weight * to_clip->m[row][k]) + fabs(w_weight * to_clip->m[3][k]);
        for (int column = 0; column < 4; column++) result.terms[column] += (float)(weight * fabs(model->m[k][column]));
    }
    return result;
}

gb_culler gb_make_culler(const gb_optics *optics, const gb_mat4 *to_clip, const gb_mat4 *model, int unwanted_facing) {
    gb_mat4 m = gb_multiply(to_clip, model), inverse = gb_affine_inverse(model);
    double determinant = gb_determinant(model);
    gb_culler culler = {
        .eye_w = optics->is_orthographic ? 0.0F : 1.0F,
        .last_column = (float)(optics->width - 1),
        .last_row = (float)(optics->height - 1),
        .pixels_per_unit = (float)(gb_length(gb_row(&m, 0)) * optics->width / 2),
        .unwanted_facing = determinant != 0 ? (float)unwanted_facing : 0,
        .unwanted_area = (float)(determinant < 0 ? -unwanted_facing : unwanted_facing),
    };
    culler.x = screen_row(to_clip, model, &m, 0, optics->width / 2.0, culler.last_column / 2);
    culler.y = screen_row(to_clip, model, &m, 1, -optics->height / 2.0, culler.last_row / 2);
    culler.w = screen_row(to_clip, model, &m, 3, 1, 0);
    for (int side = 0; side < 4; side++) store_row(&m, side / 2, side % 2 ? 1 : -1, 1, true, culler.planes[side]);
    gb_store3(optics->is_orthographic ? gb_transform_direction(&inverse, gb_column(&optics->pose, 2))
                                      : gb_column(&inverse, 3),
              culler.eye);
    return culler;
}

GB_INLINE float apply(const float row[4], float x, float y, float z) {
    return row[3] + row[0] * x + row[1] * y + row[2] * z;
}

GB_INLINE bool is_cluster_hidden(const gb_culler *culler, const gb_cluster_bounds *bounds) {
    const float *c = bounds->center;
    for (int side = 0; side < 4; side++)
        if (apply(culler->planes[side], c[0], c[1], c[2]) < -bounds->radius) return true;
    float along = 0, squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        float sight = c[axis] * culler->eye_w - culler->eye[axis];
        along += sight * bounds->axis[axis];
        squared += sight * sight;
    }
    return along * culler->unwanted_facing > bounds->cone_sine * sqrtf(squared) + 2 * bounds->radius * culler->eye_w;
}

GB_INLINE float lowest(float a, float b, float c) {
    return GB_MIN(GB_MIN(a, b), c);
}

GB_INLINE float highest(float a, float b, float c) {
    return GB_MAX(GB_MAX(a, b), c);
}

// Twice the area of the triangle that a pixel centre at the origin makes with each edge.
GB_INLINE void edge_functions(const float x[3], const float y[3], float e[3]) {
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) e[k] = x[k] * y[(k + 1) % 3] - x[(k + 1) % 3] * y[k];
}

// Whether any of the side×side pixel centres from the origin on is within `slack` of being inside a triangle.
GB_INLINE int touches_block(const float x[3], const float y[3], const float at_origin[3], float slack, int side) {
    int touches = 0;
#pragma GCC unroll 9
    for (int sample = 0; sample < side * side; sample++) {
        int column = sample % side, row = sample / side;
        float e[3];
#pragma GCC unroll 3
        for (int k = 0; k < 3; k++) {
            e[k] = at_origin[k];
            if (row) e[k] += (float)row * (x[(k + 1) % 3] - x[k]);
            if (column) e[k] += (float)column * (y[k] - y[(k + 1) % 3]);
        }
        touches |= lowest(e[0], e[1], e[2]) >= -slack;
        touches |= highest(e[0], e[1], e[2]) <= slack;
    }
    return touches;
}

// For a triangle in front of the eye, whose corners on screen may each be off by `error` pixels. One that spans more
// than side×side pixel centres is only tested for its facing.
GB_INLINE int may_cover(const gb_culler *culler, float x[3], float y[3], float error, int side) {
    float left = lowest(x[0], x[1], x[2]) - error, right = highest(x[0], x[1], x[2]) + error;
    float top = lowest(y[0], y[1], y[2]) - error, bottom = highest(y[0], y[1], y[2]) + error;
    float first_column = ceilf(GB_MAX(left, 0.0F)), first_row = ceilf(GB_MAX(top, 0.0F));
    float columns = GB_MIN(right, culler->last_column) - first_column,
          rows = GB_MIN(bottom, culler->last_row) - first_row;
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) x[k] -= first_column, y[k] -= first_row;
    // An edge moves by no more than its ends do. The area is moved by all three.
    float slack = error * (right - left + bottom - top), e[3];
    edge_functions(x, y, e);
    float area = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0]);
    int is_large = GB_MAX(columns, rows) >= (float)side;
    return (GB_MIN(columns, rows) >= 0) & !(area * culler->unwanted_area > 2 * slack) &
           (is_large | touches_block(x, y, e, slack, side));
}

// One of the culler's rows, as a function of a cluster's steps.
typedef struct {
    float row[4];
    float reach; // how far it can be from row[3], its value at the centre
    float error; // from rounding the corners to steps, and from float32
} cluster_row;

GB_INLINE cluster_row row_over(const gb_screen_row *row, const gb_cluster_bounds *bounds) {
    const float *center = bounds->center;
    cluster_row over = {.row[3] = apply(row->value, center[0], center[1], center[2])};
    float magnitude = row->terms[3];
    for (int axis = 0; axis < 3; axis++) {
        over.row[axis] = row->value[axis] * bounds->step[axis];
        over.reach += fabsf(over.row[axis]) * INT16_MAX;
        magnitude += row->terms[axis] * (fabsf(center[axis]) + bounds->step[axis] * INT16_MAX);
    }
    over.error = over.reach * (0.5F / INT16_MAX) + ROUNDING * magnitude;
    return over;
}

typedef struct {
    float (*corners)[3][GB_CLUSTER_SIZE]; // in steps
    int count;
    cluster_row x, y, w;
} seen_cluster;

// `side` and `may_cross_eye` are constants, so that each use gets a loop with no more in it than it needs.
GB_INLINE void mark_survivors(gb_culler culler, seen_cluster c, int side, bool may_cross_eye, int32_t *restrict keep) {
    float xy_error = GB_MAX(c.x.error, c.y.error) + c.w.error * (culler.last_column + culler.last_row);
    for (int i = 0; i < ((c.count + LANES - 1) & -LANES); i++) {
        float x[3], y[3], w[3];
#pragma GCC unroll 3
        for (int k = 0; k < 3; k++) {
            const float steps[3] = {c.corners[k][0][i], c.corners[k][1][i], c.corners[k][2][i]};
            w[k] = apply(c.w.row, steps[0], steps[1], steps[2]);
            float inverse = 1 / w[k];
            x[k] = apply(c.x.row, steps[0], steps[1], steps[2]) * inverse;
            y[k] = apply(c.y.row, steps[0], steps[1], steps[2]) * inverse;
        }
        float least_w = may_cross_eye ? lowest(w[0], w[1], w[2]) : c.w.row[3] - c.w.reach;
        keep[i] = may_cover(&culler, x, y, SNAPPING + xy_error / least_w, side);
        if (may_cross_eye)
            keep[i] = (highest(w[0], w[1], w[2]) >= -c.w.error) & ((least_w <= 64 * c.w.error) | keep[i]);
    }
}

GB_INLINE size_t copy_survivors(const int32_t *keep, int count, const uint32_t *indices, uint32_t *kept) {
    uint32_t halves[2] = {0};
    for (size_t half = 0; half < 2; half++)
        for (size_t i = 0; i < 32; i++) halves[half] |= (uint32_t)keep[32 * half + i] << i;
    size_t total = 0;
    for (uint64_t bits = ((uint64_t)halves[1] << 32 | halves[0]) & UINT64_MAX >> (64 - count); bits; bits &= bits - 1) {
        memcpy(kept + total, indices + (ptrdiff_t)3 * __builtin_ctzll(bits), 4 * sizeof *kept);
        total += 3;
    }
    return total;
}

GB_INLINE size_t cull_cluster(const gb_culler *culler, const gb_clusters *clusters, size_t cluster,
                              const uint32_t *indices, uint32_t *kept) {
    const gb_cluster_bounds *bounds = &clusters->bounds[cluster];
    _Alignas(64) float corners[3][3][GB_CLUSTER_SIZE];
    for (int corner = 0; corner < 3; corner++)
        for (int axis = 0; axis < 3; axis++)
            for (int i = 0; i < GB_CLUSTER_SIZE; i++)
                corners[corner][axis][i] = clusters->corners[cluster][corner][axis][i];
    seen_cluster c = {corners, gb_cluster_size(clusters, cluster), row_over(&culler->x, bounds),
                      row_over(&culler->y, bounds), row_over(&culler->w, bounds)};
    float edge = bounds->mean_edge * culler->pixels_per_unit / c.w.row[3];
    int32_t keep[GB_CLUSTER_SIZE] = {0};
    if (c.w.row[3] <= 2 * c.w.reach + 128 * c.w.error)
        mark_survivors(*culler, c, 2, true, keep);
    else if (edge > LONG_EDGE)
        mark_survivors(*culler, c, 3, false, keep);
    else if (edge > SHORT_EDGE)
        mark_survivors(*culler, c, 2, false, keep);
    else
        mark_survivors(*culler, c, 1, false, keep);
    return copy_survivors(keep, c.count, indices + cluster * 3 * GB_CLUSTER_SIZE, kept);
}

// Waiting for memory would take longer than the tests, so each cluster is fetched during the one before it.
GB_INLINE size_t fetch_next_seen(const gb_culler *culler, const gb_clusters *clusters, const uint32_t *indices,
                                 size_t cluster) {
    while (cluster < clusters->count && is_cluster_hidden(culler, &clusters->bounds[cluster])) cluster++;
    if (cluster == clusters->count) return cluster;
    gb_prefetch(clusters->corners[cluster], sizeof *clusters->corners);
    gb_prefetch(indices + cluster * 3 * GB_CLUSTER_SIZE,
                3 * sizeof *indices * (size_t)gb_cluster_size(clusters, cluster));
    return cluster;
}

GB_WIDELY_VECTORISED size_t gb_cull_clusters(const gb_culler *culler, const gb_clusters *clusters,
                                             const uint32_t *indices, size_t *cluster, uint32_t *kept, size_t enough) {
    size_t total = 0, next = fetch_next_seen(culler, clusters, indices, *cluster);
    while (next < clusters->count && total < enough) {
        size_t current = next;
        next = fetch_next_seen(culler, clusters, indices, current + 1);
        total += cull_cluster(culler, clusters, current, indices, kept + total);
    }
    *cluster = next;
    return total;
}
