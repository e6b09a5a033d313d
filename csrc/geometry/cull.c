#include "geometry/cull.h"

#include "base/memory.h"

#include <string.h>

// In pixels. Snapping moves a vertex by half of this.
static const float SNAPPING = 1.0F / 256;
// Of a sum of products, relative to its largest term, allowing for the shader's different order of operations.
static const float ROUNDING = 4e-7F;
// Snapping can turn a face that is almost edge-on, so the cone is widened by this sine.
static const float CONE_MARGIN = 0.02F;

static gb_vec3 corner_of(float (*corners)[3][GB_CLUSTER_SIZE], int corner, size_t face) {
    return (gb_vec3){corners[corner][0][face], corners[corner][1][face], corners[corner][2][face]};
}

static gb_cluster_bounds bound_cluster(float (*corners)[3][GB_CLUSTER_SIZE], size_t count) {
    gb_vec3 normals[GB_CLUSTER_SIZE], axis = {0};
    gb_box box = GB_EMPTY_BOX;
    for (size_t i = 0; i < count; i++) {
        gb_vec3 a = corner_of(corners, 0, i), b = corner_of(corners, 1, i), c = corner_of(corners, 2, i);
        box = gb_box_add(gb_box_add(gb_box_add(box, a), b), c);
        normals[i] = gb_normalize(gb_cross(gb_sub(b, a), gb_sub(c, a)));
        axis = gb_add(axis, normals[i]);
    }
    axis = gb_normalize(axis);
    double cosine = 1;
    for (size_t i = 0; i < count; i++) cosine = GB_MIN(cosine, gb_dot(axis, normals[i]));
    gb_cluster_bounds bounds = {.radius = (float)gb_length(gb_box_half_size(box)),
                                .cone_sine = cosine > 0 ? (float)sqrt(1 - cosine * cosine) + CONE_MARGIN : 2};
    gb_store3(gb_box_center(box), bounds.center);
    gb_store3(axis, bounds.axis);
    bounds.radius += 4 * ROUNDING * ((float)gb_length(gb_box_center(box)) + bounds.radius);
    return bounds;
}

bool gb_make_clusters(const gb_mesh *mesh, const uint32_t *order, gb_clusters *clusters) {
    size_t face_count = mesh->geometry.primitive_count, count = (face_count + GB_CLUSTER_SIZE - 1) / GB_CLUSTER_SIZE;
    *clusters = (gb_clusters){count, face_count, gb_allocate_raw(count, sizeof *clusters->bounds),
                              gb_allocate(count, sizeof *clusters->corners)};
    if (!clusters->bounds || !clusters->corners) {
        gb_clusters_free(clusters);
        return false;
    }
    for (size_t cluster = 0; cluster < count; cluster++) {
        size_t first = cluster * GB_CLUSTER_SIZE, size = GB_MIN(GB_CLUSTER_SIZE, face_count - first);
        for (size_t i = 0; i < 3 * size; i++) {
            float point[3];
            gb_pivoted_point(&mesh->geometry,
                             ((const uint32_t *)mesh->faces->array.data)[3 * (size_t)order[first + i / 3] + i % 3],
                             point);
            for (int axis = 0; axis < 3; axis++) clusters->corners[cluster][i % 3][axis][i / 3] = point[axis];
        }
        clusters->bounds[cluster] = bound_cluster(clusters->corners[cluster], size);
    }
    return true;
}

void gb_clusters_free(gb_clusters *clusters) {
    free(clusters->bounds);
    free(clusters->corners);
    *clusters = (gb_clusters){0};
}

// Stores row_weight × clip[row] + w_weight × clip.w, as a function of a point; with a unit normal if asked.
static void store_row(const gb_mat4 *m, int row, double row_weight, double w_weight, bool unit, float destination[4]) {
    gb_vec3 normal = gb_add(gb_scale(gb_row(m, row), row_weight), gb_scale(gb_row(m, 3), w_weight));
    double scale = unit && gb_length(normal) > 0 ? 1 / gb_length(normal) : 1;
    gb_store3(gb_scale(normal, scale), destination);
    destination[3] = (float)((row_weight * m->m[row][3] + w_weight * m->m[3][3]) * scale);
}

gb_culler gb_make_culler(const gb_optics *optics, const gb_mat4 *to_clip, const gb_mat4 *model, int unwanted_facing) {
    gb_mat4 m = gb_multiply(to_clip, model), inverse = gb_affine_inverse(model);
    double determinant = gb_determinant(model);
    gb_culler culler = {
        .eye_w = optics->is_orthographic ? 0.0F : 1.0F,
        .last_column = (float)(optics->width - 1),
        .last_row = (float)(optics->height - 1),
        .unwanted_facing = determinant != 0 ? (float)unwanted_facing : 0,
        .unwanted_area = (float)(determinant < 0 ? -unwanted_facing : unwanted_facing),
    };
    store_row(&m, 0, optics->width / 2.0, culler.last_column / 2, false, culler.x);
    store_row(&m, 1, -optics->height / 2.0, culler.last_row / 2, false, culler.y);
    store_row(&m, 3, 1, 0, false, culler.w);
    for (int side = 0; side < 4; side++) store_row(&m, side / 2, side % 2 ? 1 : -1, 1, true, culler.planes[side]);
    gb_store3(optics->is_orthographic ? gb_transform_direction(&inverse, gb_column(&optics->pose, 2))
                                      : gb_column(&inverse, 3),
              culler.eye);
    return culler;
}

GB_INLINE float apply(const float row[4], float x, float y, float z) {
    return row[0] * x + row[1] * y + row[2] * z + row[3];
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

// The largest term in a row's sum, for any point of the cluster.
GB_INLINE float magnitude(const float row[4], const gb_cluster_bounds *bounds) {
    float sum = fabsf(row[3]);
    for (int axis = 0; axis < 3; axis++) sum += fabsf(row[axis]) * (fabsf(bounds->center[axis]) + bounds->radius);
    return sum;
}

GB_INLINE float lowest(float a, float b, float c) {
    return GB_MIN(GB_MIN(a, b), c);
}

GB_INLINE float highest(float a, float b, float c) {
    return GB_MAX(GB_MAX(a, b), c);
}

// Whether any of the 2×2 pixel centres from the origin on is inside a triangle, or within `slack` of each edge's sign.
GB_INLINE int touches_block(const float x[3], const float y[3], float slack) {
    float edge_x[3], edge_y[3], at_origin[3];
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        int next = (k + 1) % 3;
        edge_x[k] = y[k] - y[next], edge_y[k] = x[next] - x[k], at_origin[k] = x[k] * y[next] - x[next] * y[k];
    }
    int touches = 0;
#pragma GCC unroll 4
    for (int sample = 0; sample < 4; sample++) {
        float e[3];
#pragma GCC unroll 3
        for (int k = 0; k < 3; k++)
            e[k] = sample == 0   ? at_origin[k]
                   : sample == 1 ? at_origin[k] + edge_x[k]
                   : sample == 2 ? at_origin[k] + edge_y[k]
                                 : at_origin[k] + edge_x[k] + edge_y[k];
        touches |= lowest(e[0], e[1], e[2]) >= -slack;
        touches |= highest(e[0], e[1], e[2]) <= slack;
    }
    return touches;
}

// For a triangle in front of the eye, whose corners on screen may each be off by `error` pixels.
GB_INLINE int may_cover(const gb_culler *culler, float x[3], float y[3], float error) {
    float left = lowest(x[0], x[1], x[2]) - error, right = highest(x[0], x[1], x[2]) + error;
    float top = lowest(y[0], y[1], y[2]) - error, bottom = highest(y[0], y[1], y[2]) + error;
    float first_column = ceilf(GB_MAX(left, 0)), first_row = ceilf(GB_MAX(top, 0));
    float columns = GB_MIN(right, culler->last_column) - first_column,
          rows = GB_MIN(bottom, culler->last_row) - first_row;
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) x[k] -= first_column, y[k] -= first_row;
    float slack = 2 * error * (right - left + bottom - top);
    float area = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0]);
    int is_large = (columns >= 2) | (rows >= 2);
    return (columns >= 0) & (rows >= 0) & !(area * culler->unwanted_area > slack) &
           (is_large | touches_block(x, y, slack));
}

GB_VECTORISED size_t gb_cull_cluster(const gb_culler *view, const gb_clusters *clusters, size_t cluster,
                                     const uint32_t *indices, uint32_t *kept) {
    const gb_cluster_bounds *bounds = &clusters->bounds[cluster];
    if (is_cluster_hidden(view, bounds)) return 0;
    const gb_culler culler = *view;
    float(*corners)[3][GB_CLUSTER_SIZE] = clusters->corners[cluster];
    float w_error = ROUNDING * magnitude(culler.w, bounds);
    float xy_error = ROUNDING * GB_MAX(magnitude(culler.x, bounds), magnitude(culler.y, bounds)) +
                     w_error * GB_MAX(culler.last_column, culler.last_row);
    int count = (int)GB_MIN(GB_CLUSTER_SIZE, clusters->face_count - cluster * GB_CLUSTER_SIZE),
        keep[GB_CLUSTER_SIZE] = {0};
    for (int i = 0; i < ((count + 7) & ~7); i++) {
        float x[3], y[3], w[3], inverse[3];
#pragma GCC unroll 3
        for (int k = 0; k < 3; k++) {
            w[k] = apply(culler.w, corners[k][0][i], corners[k][1][i], corners[k][2][i]);
            inverse[k] = 1 / w[k];
            x[k] = apply(culler.x, corners[k][0][i], corners[k][1][i], corners[k][2][i]) * inverse[k];
            y[k] = apply(culler.y, corners[k][0][i], corners[k][1][i], corners[k][2][i]) * inverse[k];
        }
        int crosses_eye = lowest(w[0], w[1], w[2]) <= 64 * w_error, is_behind = highest(w[0], w[1], w[2]) < -w_error;
        float error = SNAPPING + xy_error * highest(inverse[0], inverse[1], inverse[2]);
        keep[i] = (is_behind == 0) & (crosses_eye | may_cover(&culler, x, y, error));
    }
    size_t total = 0;
    indices += cluster * 3 * GB_CLUSTER_SIZE;
    for (int i = 0; i < count; i++, indices += 3) {
        memcpy(kept + total, indices, 4 * sizeof *kept);
        total += 3 * (size_t)keep[i];
    }
    return total;
}
