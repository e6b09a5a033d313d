#include "geometry/mesh_buffers.h"

#include "base/error.h"
#include "base/memory.h"

#include <string.h>

static void destroy(void *pointer) {
    gb_mesh_buffers *buffers = pointer;
    for (gb_vertex_set *set = buffers->sets; set < buffers->sets + GB_COUNT(buffers->sets); set++) {
        gb_mesh_layout_free(&set->layout);
        gb_buffer_destroy(set->indices);
        for (int i = 0; i < GB_ATTRIBUTE_COUNT; i++) gb_buffer_destroy(set->attributes[i]);
    }
    gb_clusters_free(&buffers->clusters);
    free(buffers->order);
    free(buffers);
}

gb_mesh_buffers *gb_buffers_of_mesh(gb_renderer *renderer, const gb_mesh *mesh) {
    const gb_object *owner = &mesh->geometry.base;
    gb_mesh_buffers *buffers = gb_cache_get(&renderer->cache, owner->serial);
    if (buffers || !(buffers = gb_allocate(1, sizeof *buffers))) return buffers;
    buffers->order = gb_order_faces(mesh);
    return gb_cache_put(&renderer->cache, owner->serial, (gb_cached){buffers, destroy, owner});
}

static void gather(const gb_block *block, const gb_mesh_layout *layout, size_t size, float *values) {
    size_t width = block->array.shape[1];
    for (size_t i = 0; i < layout->vertex_count; i++) {
        const float *row = (const float *)block->array.data + width * layout->sources[i];
        for (size_t k = 0; k < size; k++) values[size * i + k] = k < width ? row[k] : 1;
    }
}

static void store_face_normal(const gb_mesh *mesh, uint32_t face, float *destination) {
    gb_store3(gb_normalize(gb_mesh_face_normal(mesh, face)), destination);
}

static void gather_normals(const gb_mesh *mesh, const gb_mesh_layout *layout, float *values) {
    gb_block *normals = mesh->normals ? (gb_block *)gb_retain(&mesh->normals->base) : gb_mesh_smooth_normals(mesh);
    if (!normals) return;
    gather(normals, layout, 3, values);
    gb_release(&normals->base);
    for (size_t i = 0; i < layout->vertex_count; i++, values += 3)
        if (values[0] == 0 && values[1] == 0 && values[2] == 0) store_face_normal(mesh, layout->faces[i], values);
}

static void gather_faces(const gb_mesh *mesh, const gb_mesh_layout *layout, float *values) {
    for (size_t i = 0; i < layout->vertex_count; i++, values += 4) {
        store_face_normal(mesh, layout->faces[i], values);
        memcpy(values + 3, &layout->faces[i], sizeof *values);
    }
}

static gb_span upload(const gb_mesh *mesh, const gb_mesh_layout *layout, gb_attribute attribute) {
    const gb_block *const copied[GB_ATTRIBUTE_COUNT] = {[GB_ATTRIBUTE_UV] = mesh->uvs,
                                                        [GB_ATTRIBUTE_UV2] = mesh->uvs2,
                                                        [GB_ATTRIBUTE_COLOR] = mesh->colors,
                                                        [GB_ATTRIBUTE_TANGENT] = mesh->tangents};
    size_t size = (size_t)gb_attribute_sizes[attribute];
    float *values = gb_allocate(layout->vertex_count, size * sizeof *values);
    if (!values) return (gb_span){0};
    if (copied[attribute]) gather(copied[attribute], layout, size, values);
    if (attribute == GB_ATTRIBUTE_NORMAL) gather_normals(mesh, layout, values);
    if (attribute == GB_ATTRIBUTE_FACE) gather_faces(mesh, layout, values);
    for (size_t i = 0; attribute == GB_ATTRIBUTE_POSITION && i < layout->vertex_count; i++)
        gb_pivoted_point(&mesh->geometry, layout->sources[i], values + 3 * i);
    gb_span span = gb_buffer_create(values, layout->vertex_count * size * sizeof *values);
    free(values);
    return span;
}

gb_vertex_set *gb_vertex_set_of(gb_mesh_buffers *buffers, const gb_mesh *mesh, unsigned attributes) {
    bool faceted = attributes & 1U << GB_ATTRIBUTE_FACE;
    gb_vertex_set *set = &buffers->sets[faceted];
    if (!set->layout.indices && !gb_lay_out_mesh(mesh, buffers->order, faceted, &set->layout)) return NULL;
    for (gb_attribute i = 0; i < GB_ATTRIBUTE_COUNT; i++)
        if (attributes & 1U << i && !set->attributes[i].buffer) set->attributes[i] = upload(mesh, &set->layout, i);
    return gb_failed() ? NULL : set;
}
