// Rejects triangles that can cover no pixel centre, before a software device spends a hundred times as long on them.
// Every test allows for float32 rounding and the rasteriser's 1/256-pixel snapping, so the picture does not change.
#pragma once

#include "geometry/clusters.h"
#include "math/camera.h"

// A linear function of a point.
typedef struct {
    float value[4];
    float terms[4]; // the sizes of what the shader adds up to get it. From far away they mostly cancel.
} gb_screen_row;

// A view, from the coordinates of one mesh.
typedef struct {
    gb_screen_row x, y, w; // give column × w, row × w, and w
    float planes[4][4];    // the picture's sides, with unit normals
    float eye[3], eye_w;   // homogeneous: a direction for an orthographic view
    float last_column, last_row;
    float pixels_per_unit; // where w is 1
    float unwanted_facing; // 1 drops back faces, -1 front faces, 0 neither
    float unwanted_area;   // the same, as a sign of the area on screen
} gb_culler;

// `model` takes the mesh's pivoted points to positions relative to the eye, and `to_clip` those to clip space.
gb_culler gb_make_culler(const gb_optics *optics, const gb_mat4 *to_clip, const gb_mat4 *model, int unwanted_facing);
// Copies the indices of surviving faces from `*cluster` on, which it advances, until it has `enough` or none are left.
// Returns how many it kept. It may write a cluster's worth more than enough.
size_t gb_cull_clusters(const gb_culler *culler, const gb_clusters *clusters, const uint32_t *indices, size_t *cluster,
                        uint32_t *kept, size_t enough);
