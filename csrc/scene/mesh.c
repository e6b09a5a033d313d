#include "scene/mesh.h"

#include "base/error.h"
#include "base/map.h"
#include "base/memory.h"

#include <string.h>

static bool check_faces(const gb_mesh *mesh) {
    const gb_block *faces = mesh->faces;
    if (!gb_rows(faces) || (faces->low >= 0 && faces->high < (double)gb_rows(mesh->vertices))) return true;
    return gb_fail(GB_ERROR_VALUE,
                   "faces has the index %.0f, out of range for %zu vertices; indices start at 0 "
                   "(update() changes vertices and faces at once)",
                   faces->low < 0 ? faces->low : faces->high, gb_rows(mesh->vertices));
}

static bool check_morph(const gb_mesh *mesh, const char *name, const gb_block *targets) {
    if (!targets || targets->array.shape[1] == gb_rows(mesh->vertices)) return true;
    return gb_fail(GB_ERROR_VALUE, "%s must have shape (targets, %zu, 3), one offset a vertex", name,
                   gb_rows(mesh->vertices));
}

static bool check_joints(const gb_mesh *mesh) {
    if (!mesh->joints && !mesh->joint_weights) return true;
    return (mesh->joints && mesh->joint_weights &&
            mesh->joints->array.shape[1] == mesh->joint_weights->array.shape[1]) ||
           gb_fail(GB_ERROR_VALUE, "joints and joint_weights must come together, in the same shape");
}

#define PER_VERTEX(field) gb_check_rows(#field, mesh->field, "vertices", gb_rows(mesh->vertices))

static bool settle(gb_object *object) {
    gb_mesh *mesh = (gb_mesh *)object;
    if (!(gb_check_count("vertices", mesh->vertices) && gb_check_count("faces", mesh->faces) && check_faces(mesh) &&
          PER_VERTEX(normals) && PER_VERTEX(uvs) && PER_VERTEX(uvs2) && PER_VERTEX(colors) && PER_VERTEX(tangents) &&
          PER_VERTEX(joints) && PER_VERTEX(joint_weights) && check_joints(mesh) &&
          check_morph(mesh, "morph_vertices", mesh->morph_vertices) &&
          check_morph(mesh, "morph_normals", mesh->morph_normals) &&
          check_morph(mesh, "morph_tangents", mesh->morph_tangents)))
        return false;
    gb_geometry_enclose(&mesh->geometry, mesh->vertices);
    mesh->geometry.primitive_count = gb_rows(mesh->faces);
    return true;
}

static const gb_field fields[] = {
    {GB_FIELD(gb_mesh, vertices, ARRAY), .shape = "N,3", GB_POSITIONS},
    {GB_FIELD(gb_mesh, faces, ARRAY), .shape = "M,3", .dtype = GB_INT32},
    {GB_FIELD(gb_mesh, normals, ARRAY), .shape = "N,3", .optional = true},
    {GB_FIELD(gb_mesh, smooth, FLAG)},
    {GB_FIELD(gb_mesh, uvs, ARRAY), .shape = "N,2", .optional = true},
    {GB_FIELD(gb_mesh, uvs2, ARRAY), .shape = "N,2", .optional = true},
    {GB_FIELD(gb_mesh, colors, ARRAY), .shape = "N,3|4", .optional = true, .max = GB_HUGE},
    {GB_FIELD(gb_mesh, tangents, ARRAY), .shape = "N,4", .optional = true},
    {GB_FIELD(gb_mesh, joints, ARRAY), .shape = "N,K", .dtype = GB_INT32, .optional = true, .max = GB_HUGE},
    {GB_FIELD(gb_mesh, joint_weights, ARRAY), .shape = "N,K", .optional = true},
    {GB_FIELD(gb_mesh, morph_vertices, ARRAY), .shape = "T,N,3", .optional = true},
    {GB_FIELD(gb_mesh, morph_normals, ARRAY), .shape = "T,N,3", .optional = true},
    {GB_FIELD(gb_mesh, morph_tangents, ARRAY), .shape = "T,N,3", .optional = true},
};

const gb_class gb_mesh_class = {"mesh", sizeof(gb_mesh), GB_FIELDS(fields), .settle = settle};

static gb_vec3 vertex(const gb_mesh *mesh, size_t index) {
    const gb_array *array = &mesh->vertices->array;
    if (array->dtype == GB_FLOAT64) return gb_vec3_at((const double *)array->data + 3 * index);
    const float *xyz = (const float *)array->data + 3 * index;
    return (gb_vec3){xyz[0], xyz[1], xyz[2]};
}

gb_vec3 gb_mesh_face_normal(const gb_mesh *mesh, size_t face) {
    const uint32_t *corners = (const uint32_t *)mesh->faces->array.data + 3 * face;
    gb_vec3 first = vertex(mesh, corners[0]);
    return gb_cross(gb_sub(vertex(mesh, corners[1]), first), gb_sub(vertex(mesh, corners[2]), first));
}

// Points each vertex at the sum of the first vertex with its position.
static bool weld(const gb_mesh *mesh, gb_vec3 *sums, gb_vec3 **sum_of) {
    gb_map first_at = {0};
    for (size_t i = 0; i < gb_rows(mesh->vertices) && !gb_failed(); i++) {
        gb_vec3 position = gb_add(vertex(mesh, i), (gb_vec3){0}); // -0 becomes 0
        uint64_t key = gb_hash_bytes(0, &position, sizeof position);
        sum_of[i] = gb_map_get(&first_at, key);
        if (!sum_of[i]) gb_map_put(&first_at, key, sum_of[i] = &sums[i]);
    }
    gb_map_free(&first_at);
    return !gb_failed();
}

gb_block *gb_mesh_smooth_normals(const gb_mesh *mesh) {
    size_t count = gb_rows(mesh->vertices);
    gb_vec3 *sums = gb_allocate(count, sizeof *sums), **sum_of = gb_allocate_raw(count, sizeof(gb_vec3 *));
    gb_block *normals =
        sums && sum_of && weld(mesh, sums, sum_of) ? gb_block_new(&(gb_array){GB_FLOAT32, 2, {count, 3}, NULL}) : NULL;
    const uint32_t *corners = mesh->faces->array.data;
    for (size_t face = 0; normals && face < gb_rows(mesh->faces); face++) {
        gb_vec3 normal = gb_mesh_face_normal(mesh, face);
        for (size_t k = 3 * face; k < 3 * face + 3; k++) *sum_of[corners[k]] = gb_add(*sum_of[corners[k]], normal);
    }
    for (size_t i = 0; normals && i < count; i++)
        gb_store3(gb_normalize(*sum_of[i]), (float *)normals->array.data + 3 * i);
    free(sums);
    free(sum_of);
    return normals;
}
