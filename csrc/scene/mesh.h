// Triangle meshes.
#pragma once

#include "scene/geometry.h"

typedef struct {
    gb_geometry geometry;
    gb_block *vertices, *faces;
    gb_block *normals; // without them it is flat, or smooth if `smooth`
    gb_block *uvs, *uvs2, *colors, *tangents;
    gb_block *joints, *joint_weights;
    gb_block *morph_vertices, *morph_normals, *morph_tangents;
    bool smooth;
} gb_mesh;

extern const gb_class gb_mesh_class;

// Twice the area of a face, along its normal.
gb_vec3 gb_mesh_face_normal(const gb_mesh *mesh, size_t face);
// Area-weighted (N, 3) vertex normals, shared by vertices at one position so that UV seams do not show.
gb_block *gb_mesh_smooth_normals(const gb_mesh *mesh);
