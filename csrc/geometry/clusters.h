// A mesh's ordered faces in small groups, laid out for geometry/cull.c.
#pragma once

#include "base/memory.h"
#include "base/vectorised.h"
#include "scene/mesh.h"

enum { GB_CLUSTER_SIZE = 64 };

typedef struct {
    float center[3], radius;
    float axis[3], cone_sine; // every face's normal is within the cone; above 1 if they spread too far
    float step[3], mean_edge;
} gb_cluster_bounds;

typedef struct {
    size_t count, face_count;
    gb_cluster_bounds *bounds;
    int16_t (*corners)[3][3][GB_CLUSTER_SIZE]; // in steps from the centre; by cluster, corner, axis and face
} gb_clusters;

bool gb_make_clusters(const gb_mesh *mesh, const uint32_t *order, gb_clusters *clusters);
void gb_clusters_free(gb_clusters *clusters);

GB_INLINE int gb_cluster_size(const gb_clusters *clusters, size_t cluster) {
    return (int)GB_MIN(GB_CLUSTER_SIZE, clusters->face_count - cluster * GB_CLUSTER_SIZE);
}
