#include "geometry/clusters.h"

#include <float.h>

// Snapping can turn a face that is almost edge-on, so the cone is widened by this sine.
static const float CONE_MARGIN = 0.02F;

typedef struct {
    float points[GB_CLUSTER_SIZE][3][3]; // by face, corner and axis
    int count;
} faces;

static gb_vec3 corner_of(const faces *f, int face, int corner) {
    const float *point = f->points[face][corner];
    return (gb_vec3){point[0], point[1], point[2]};
}

static void find_cone(const faces *f, gb_cluster_bounds *bounds) {
    gb_vec3 normals[GB_CLUSTER_SIZE], axis = {0};
    double squared_edges = 0, cosine = 1;
    for (int i = 0; i < f->count; i++) {
        gb_vec3 first = gb_sub(corner_of(f, i, 1), corner_of(f, i, 0)),
                second = gb_sub(corner_of(f, i, 2), corner_of(f, i, 0));
        normals[i] = gb_normalize(gb_cross(first, second));
        axis = gb_add(axis, normals[i]);
        squared_edges += gb_dot(first, first) + gb_dot(second, second);
    }
    axis = gb_normalize(axis);
    for (int i = 0; i < f->count; i++) cosine = GB_MIN(cosine, gb_dot(axis, normals[i]));
    gb_store3(axis, bounds->axis);
    bounds->cone_sine = cosine > 0 ? (float)sqrt(1 - cosine * cosine) + CONE_MARGIN : 2;
    bounds->mean_edge = (float)sqrt(squared_edges / (2 * f->count));
}

static void find_extent(const faces *f, gb_cluster_bounds *bounds) {
    gb_box box = GB_EMPTY_BOX;
    for (int i = 0; i < 3 * f->count; i++) box = gb_box_add(box, corner_of(f, i / 3, i % 3));
    gb_vec3 center = gb_box_center(box), half = gb_box_half_size(box);
    double rounding = 16 * FLT_EPSILON * (gb_length(center) + gb_length(half));
    gb_store3(center, bounds->center);
    gb_store3(gb_scale(gb_add(half, (gb_vec3){rounding, rounding, rounding}), 1.0 / INT16_MAX), bounds->step);
    bounds->radius = (float)(gb_length(half) + rounding);
}

static void store_steps(const faces *f, const gb_cluster_bounds *bounds, int16_t (*corners)[3][GB_CLUSTER_SIZE]) {
    for (int axis = 0; axis < 3; axis++) {
        double per_unit = bounds->step[axis] > 0 ? 1.0 / bounds->step[axis] : 0;
        for (int i = 0; i < 3 * f->count; i++)
            corners[i % 3][axis][i / 3] =
                (int16_t)lrint(((double)f->points[i / 3][i % 3][axis] - bounds->center[axis]) * per_unit);
    }
}

bool gb_make_clusters(const gb_mesh *mesh, const uint32_t *order, gb_clusters *clusters) {
    size_t face_count = mesh->geometry.primitive_count, count = (face_count + GB_CLUSTER_SIZE - 1) / GB_CLUSTER_SIZE;
    *clusters = (gb_clusters){count, face_count, gb_allocate_raw(count, sizeof *clusters->bounds),
                              gb_allocate(count, sizeof *clusters->corners)};
    if (!clusters->bounds || !clusters->corners) {
        gb_clusters_free(clusters);
        return false;
    }
    const uint32_t(*indices)[3] = mesh->faces->array.data;
    faces f;
    for (size_t cluster = 0; cluster < count; cluster++, order += GB_CLUSTER_SIZE) {
        f.count = gb_cluster_size(clusters, cluster);
        for (int i = 0; i < 3 * f.count; i++)
            gb_pivoted_point(&mesh->geometry, indices[order[i / 3]][i % 3], f.points[i / 3][i % 3]);
        find_extent(&f, &clusters->bounds[cluster]);
        find_cone(&f, &clusters->bounds[cluster]);
        store_steps(&f, &clusters->bounds[cluster], clusters->corners[cluster]);
    }
    return true;
}

void gb_clusters_free(gb_clusters *clusters) {
    free(clusters->bounds);
    free(clusters->corners);
    *clusters = (gb_clusters){0};
}
