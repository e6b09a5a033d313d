#include "geometry/mesh_order.h"

#include "base/memory.h"

#include <string.h>

enum { BITS_PER_AXIS = 10, BUCKETS = 1 << BITS_PER_AXIS, FEW_FACES = 128 };

// Puts two zero bits between each of ten.
static uint32_t spread(uint32_t bits) {
    bits = (bits | bits << 16) & 0x030000FF;
    bits = (bits | bits << 8) & 0x0300F00F;
    bits = (bits | bits << 4) & 0x030C30C3;
    return (bits | bits << 2) & 0x09249249;
}

// Each key is a Morton code above the face's index.
static void make_keys(const gb_mesh *mesh, uint64_t *keys) {
    const gb_geometry *geometry = &mesh->geometry;
    const uint32_t *corners = mesh->faces->array.data;
    gb_vec3 half = gb_box_half_size(geometry->bounds);
    float low[3], scale = (float)((BUCKETS - 1) / (2 * fmax(fmax(half.x, half.y), fmax(half.z, 1 / GB_HUGE))));
    gb_store3(gb_sub(geometry->bounds.low, geometry->pivot), low);
    for (size_t face = 0; face < geometry->primitive_count; face++) {
        float points[3][3];
        for (int k = 0; k < 3; k++) gb_pivoted_point(geometry, corners[3 * face + (size_t)k], points[k]);
        uint64_t code = 0;
        for (int axis = 0; axis < 3; axis++) {
            float cell = ((points[0][axis] + points[1][axis] + points[2][axis]) * (1.0F / 3) - low[axis]) * scale;
            code |= spread((uint32_t)GB_MIN(GB_MAX(cell, 0), BUCKETS - 1)) << axis;
        }
        keys[face] = code << 32 | face;
    }
}

// One stable pass of a radix sort.
static void sort_by_digit(const uint64_t *keys, size_t count, int shift, uint64_t *sorted) {
    uint32_t starts[BUCKETS + 1] = {0};
    for (size_t i = 0; i < count; i++) starts[(keys[i] >> shift) % BUCKETS + 1]++;
    for (int i = 0; i < BUCKETS; i++) starts[i + 1] += starts[i];
    for (size_t i = 0; i < count; i++) sorted[starts[(keys[i] >> shift) % BUCKETS]++] = keys[i];
}

uint32_t *gb_order_faces(const gb_mesh *mesh) {
    size_t count = mesh->geometry.primitive_count;
    uint32_t *order = gb_allocate_raw(count, sizeof *order);
    if (order && count <= FEW_FACES) {
        for (size_t i = 0; i < count; i++) order[i] = (uint32_t)i;
        return order;
    }
    uint64_t *keys = order ? gb_allocate(2 * count, sizeof *keys) : NULL;
    if (!keys) {
        free(order);
        return NULL;
    }
    uint64_t *spare = keys + count;
    make_keys(mesh, keys);
    sort_by_digit(keys, count, 32, spare);
    sort_by_digit(spare, count, 32 + BITS_PER_AXIS, keys);
    sort_by_digit(keys, count, 32 + 2 * BITS_PER_AXIS, spare);
    for (size_t i = 0; i < count; i++) order[i] = (uint32_t)spare[i];
    free(keys);
    return order;
}

typedef struct {
    uint32_t number; // its latest number, plus 1
    bool is_claimed; // as some triangle's last corner
} vertex_use;

static uint32_t number_corner(gb_mesh_layout *layout, vertex_use *use, uint32_t source, uint32_t face, bool claims) {
    if (!use->number || (claims && use->is_claimed)) {
        layout->sources[layout->vertex_count] = source;
        layout->faces[layout->vertex_count] = face;
        *use = (vertex_use){(uint32_t)++layout->vertex_count};
    }
    if (claims) layout->faces[use->number - 1] = face;
    use->is_claimed |= claims;
    return use->number - 1;
}

bool gb_lay_out_mesh(const gb_mesh *mesh, const uint32_t *order, bool faceted, gb_mesh_layout *layout) {
    size_t face_count = mesh->geometry.primitive_count, source_count = gb_rows(mesh->vertices);
    size_t most = GB_MIN(source_count + (faceted ? face_count : 0), 3 * face_count);
    *layout = (gb_mesh_layout){gb_allocate(3 * face_count + 1, sizeof(uint32_t)),
                               gb_allocate_raw(most, sizeof(uint32_t)), gb_allocate_raw(most, sizeof(uint32_t))};
    vertex_use *uses = gb_allocate(source_count, sizeof *uses);
    bool allocated = uses && layout->indices && layout->sources && layout->faces;
    for (size_t i = 0; allocated && i < face_count; i++) {
        const uint32_t *corners = (const uint32_t *)mesh->faces->array.data + 3 * (size_t)order[i];
        for (size_t k = 0; k < 3; k++)
            layout->indices[3 * i + k] =
                number_corner(layout, &uses[corners[k]], corners[k], order[i], faceted && k == 2);
    }
    free(uses);
    if (!allocated) gb_mesh_layout_free(layout);
    return allocated;
}

void gb_mesh_layout_free(gb_mesh_layout *layout) {
    free(layout->indices);
    free(layout->sources);
    free(layout->faces);
    *layout = (gb_mesh_layout){0};
}
