#include "scene/deform.h"

#include "base/error.h"
#include "base/memory.h"

typedef enum { POSITION, NORMAL, TANGENT } role;

static gb_vec3 morphed(gb_vec3 value, const gb_block *targets, const gb_pose *pose, size_t vertex) {
    for (size_t target = 0; target < GB_MIN(gb_rows(targets), pose->weight_count); target++) {
        if (pose->weights[target] == 0) continue;
        const float *offset = (const float *)targets->array.data + 3 * (target * targets->array.shape[1] + vertex);
        value = gb_add(value, gb_scale((gb_vec3){offset[0], offset[1], offset[2]}, pose->weights[target]));
    }
    return value;
}

// Quantised weights seldom sum to exactly 1, so they are normalised.
static gb_mat4 blend_joints(const gb_mesh *mesh, const gb_pose *pose, size_t vertex) {
    size_t influences = mesh->joints->array.shape[1];
    const int32_t *joints = (const int32_t *)mesh->joints->array.data + vertex * influences;
    const float *weights = (const float *)mesh->joint_weights->array.data + vertex * influences;
    double total = 0;
    for (size_t i = 0; i < influences; i++) total += weights[i];
    if (total == 0) return GB_IDENTITY;
    gb_mat4 blend = {0};
    for (size_t i = 0; i < influences; i++) {
        if (weights[i] == 0) continue;
        if ((size_t)joints[i] >= pose->joint_count) {
            gb_fail(GB_ERROR_VALUE, "the mesh uses joint %d, but its node's skin has %zu joints", joints[i],
                    pose->joint_count);
            break;
        }
        for (int k = 0; k < 12; k++)
            blend.m[k / 4][k % 4] += weights[i] / total * pose->joints[joints[i]].m[k / 4][k % 4];
    }
    return blend;
}

static gb_vec3 skinned(gb_vec3 value, const gb_mat4 *blend, role kind) {
    if (kind == POSITION) return gb_transform_point(blend, value);
    if (kind == TANGENT) return gb_transform_direction(blend, value);
    gb_mat4 inverse = gb_affine_inverse(blend);
    return gb_normalize((gb_vec3){gb_dot(gb_column(&inverse, 0), value), gb_dot(gb_column(&inverse, 1), value),
                                  gb_dot(gb_column(&inverse, 2), value)});
}

static void deform_field(gb_mesh *posed, const char *field, const gb_block *rest, const gb_block *targets,
                         const gb_pose *pose, role kind) {
    gb_block *values = rest && !gb_failed() ? gb_block_convert(&rest->array, GB_FLOAT64) : NULL;
    if (!values) return;
    for (size_t vertex = 0; vertex < gb_rows(values); vertex++) {
        double *row = (double *)values->array.data + vertex * values->array.shape[1];
        gb_vec3 value = morphed(gb_vec3_at(row), targets, pose, vertex);
        if (pose->joint_count && posed->joints) {
            gb_mat4 blend = blend_joints(posed, pose, vertex);
            value = skinned(value, &blend, kind);
        }
        row[0] = value.x, row[1] = value.y, row[2] = value.z;
    }
    gb_set(&posed->geometry.base, &(gb_assignment){field, {.type = GB_ARRAY, .array = values->array}}, 1);
    gb_release(&values->base);
}

gb_mesh *gb_deform(const gb_mesh *mesh, const gb_pose *pose) {
    gb_mesh *posed = (gb_mesh *)gb_clone(&mesh->geometry.base);
    if (!posed) return NULL;
    deform_field(posed, "vertices", mesh->vertices, mesh->morph_vertices, pose, POSITION);
    deform_field(posed, "normals", mesh->normals, mesh->morph_normals, pose, NORMAL);
    deform_field(posed, "tangents", mesh->tangents, mesh->morph_tangents, pose, TANGENT);
    posed->geometry.base.is_frozen = true;
    if (!gb_failed()) return posed;
    gb_release(&posed->geometry.base);
    return NULL;
}
