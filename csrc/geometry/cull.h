// Rejects triangles that can cover no pixel centre, before a software device spends a hundred times as long on them.
// Every test allows for float32 rounding and the rasteriser's 1/256-pixel snapping, so the picture does not change.
#pragma once

#include "math/camera.h"
#include "scene/mesh.h"

enum { GB_CLUSTER_SIZE = 64 };

typedef struct {
    float center[3], radius;
    float axis[3], cone_sine; // every face's normal is within the cone; above 1 if they spread too far
} gb_cluster_bounds;

// A mesh's ordered faces in groups of GB_CLUSTER_SIZE.
typedef struct {
    size_t count, face_count;
    gb_cluster_bounds *bounds;
    float (*corners)[3][3][GB_CLUSTER_SIZE]; // by cluster, corner, axis and face
} gb_clusters;

bool gb_make_clusters(const gb_mesh *mesh, const uint32_t *order, gb_clusters *clusters);
void gb_clusters_free(gb_clusters *clusters);

// A view, from the coordinates of one mesh.
typedef struct {
    float x[4], y[4], w[4]; // give column × w, row × w, and w
    float planes[4][4];     // the picture's sides, with unit normals
    float eye[3], eye_w;    // homogeneous: a direction for an orthographic view
    float last_column, last_row;
    float unwanted_facing; // 1 drops back faces, -1 front faces, 0 neither
    float unwanted_area;   // the same, as a sign of the area on screen
} gb_culler;

// `model` takes the mesh's pivoted points to positions relative to the eye, and `to_clip` those to clip space.
gb_culler gb_make_culler(const gb_optics *optics, const gb_mat4 *to_clip, const gb_mat4 *model, int unwanted_facing);
// Copies the indices of one cluster's surviving faces. Returns how many indices it kept; it may write one more.
size_t gb_cull_cluster(const gb_culler *culler, const gb_clusters *clusters, size_t cluster, const uint32_t *indices,
                       uint32_t *kept);
