// Morph targets and skinning.
#pragma once

#include "scene/mesh.h"

typedef struct {
    const double *weights; // of the morph targets
    size_t weight_count;
    const gb_mat4 *joints; // each takes the mesh's rest pose to its posed one, in the mesh's own coordinates
    size_t joint_count;
} gb_pose;

// A new frozen mesh with the same faces.
gb_mesh *gb_deform(const gb_mesh *mesh, const gb_pose *pose);
