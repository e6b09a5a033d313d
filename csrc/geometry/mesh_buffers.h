// A mesh on the device. Each part is made when a draw first needs it.
#pragma once

#include "frame/renderer.h"
#include "geometry/cull.h"
#include "geometry/mesh_order.h"
#include "gpu/draw.h"

typedef struct {
    gb_mesh_layout layout;
    gb_span indices, attributes[GB_ATTRIBUTE_COUNT];
} gb_vertex_set;

typedef struct {
    uint32_t *order;
    gb_clusters clusters;
    gb_vertex_set sets[2]; // plain and faceted
} gb_mesh_buffers;

gb_mesh_buffers *gb_buffers_of_mesh(gb_renderer *renderer, const gb_mesh *mesh);
// Uploads the attributes whose bits are set. With GB_ATTRIBUTE_FACE among them, it is the faceted set.
gb_vertex_set *gb_vertex_set_of(gb_mesh_buffers *buffers, const gb_mesh *mesh, unsigned attributes);
