#include "scene/node.h"

#include "base/error.h"
#include "scene/maxima.h"

#include <string.h>

bool gb_check_affine(const char *name, const gb_mat4 *matrix) {
    const double *row = matrix->m[3];
    if (fabs(row[0]) + fabs(row[1]) + fabs(row[2]) + fabs(row[3] - 1) < 1e-5) return true;
    return gb_fail(GB_ERROR_VALUE,
                   "the last row of %s must be (0, 0, 0, 1), not (%g, %g, %g, %g); matrices multiply "
                   "column vectors, so this one may need transposing",
                   name, row[0], row[1], row[2], row[3]);
}

bool gb_fail_nesting(void) {
    return gb_fail(GB_ERROR_VALUE, "nodes are nested more than %d deep; flatten the hierarchy", GB_MAX_NESTING);
}

static bool check_ancestors(const gb_node *node) {
    int depth = 1;
    for (const gb_node *above = node->parent; above; above = above->parent) {
        if (above == node)
            return gb_fail(GB_ERROR_VALUE, "parent must not be the node itself or one of its descendants");
        if (++depth > GB_MAX_NESTING) return gb_fail_nesting();
    }
    return true;
}

static bool settle(gb_object *object) {
    const gb_node *node = (gb_node *)object;
    if (node->geometry && !node->material) return gb_fail(GB_ERROR_VALUE, "a node with geometry needs a material");
    return gb_check_affine("transform", &node->transform) && check_ancestors(node) &&
           gb_check_rows("inverse_binds", node->inverse_binds, "joints", gb_rows(node->joints));
}

static const gb_field fields[] = {
    {GB_FIELD(gb_node, transform, NUMBERS), GB_IDENTITY_MATRIX},
    {GB_FIELD(gb_node, geometry, OBJECT), GB_CHOICES("mesh", "points", "lines", "spheres", "sdf"), .optional = true},
    {GB_FIELD(gb_node, material, OBJECT), GB_CHOICES("material"), .optional = true},
    {GB_FIELD(gb_node, parent, OBJECT), GB_CHOICES("node"), .optional = true},
    {GB_FIELD(gb_node, color, NUMBERS), .shape = "3", .initial = {1, 1, 1}, .max = 1},
    {GB_FIELD(gb_node, id, INTEGER), .initial = {1}, .min = 1, .max = INT32_MAX},
    {GB_FIELD(gb_node, identity, NUMBERS), .max = 0x1p53},
    {GB_FIELD(gb_node, visible, FLAG), .initial = {true}},
    {GB_FIELD(gb_node, cast_shadows, FLAG), .initial = {true}},
    {GB_FIELD(gb_node, receive_shadows, FLAG), .initial = {true}},
    {GB_FIELD(gb_node, tracks, LIST), GB_CHOICES("track")},
    {GB_FIELD(gb_node, joints, ARRAY), .shape = "J", .dtype = GB_FLOAT64, .optional = true, .max = 0x1p53},
    {GB_FIELD(gb_node, inverse_binds, ARRAY), .shape = "J,4,4", .dtype = GB_FLOAT64, .optional = true},
    {GB_FIELD(gb_node, morph_weights, ARRAY), .shape = "T", .dtype = GB_FLOAT64, .optional = true},
};

const gb_class gb_node_class = {"node", sizeof(gb_node), GB_FIELDS(fields), .settle = settle};

bool gb_node_world_transform(const gb_object *object, double matrix[16]) {
    if (!gb_expect(object, &gb_node_class, "node")) return false;
    gb_mat4 world = GB_IDENTITY;
    for (const gb_node *node = (const gb_node *)object; node; node = node->parent)
        world = gb_multiply(&node->transform, &world);
    memcpy(matrix, &world, sizeof world);
    return true;
}
