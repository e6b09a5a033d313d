// The order in which a mesh's triangles and vertices are drawn. It depends on the mesh alone.
#pragma once

#include "scene/mesh.h"

// Faces along a space-filling curve, so that neighbours in the list are neighbours on screen. NULL on failure.
uint32_t *gb_order_faces(const gb_mesh *mesh);

// Vertices numbered by first use. Corners keep their order.
typedef struct {
    uint32_t *indices; // three for each ordered face, and one spare
    uint32_t *sources; // for each vertex, the caller's
    uint32_t *faces;   // for each vertex, the caller's face that it first served
    size_t vertex_count;
} gb_mesh_layout;

// If `faceted`, no two triangles share their last corner, which can then carry the face's normal and index.
bool gb_lay_out_mesh(const gb_mesh *mesh, const uint32_t *order, bool faceted, gb_mesh_layout *layout);
void gb_mesh_layout_free(gb_mesh_layout *layout);
