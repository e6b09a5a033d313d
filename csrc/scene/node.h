// A geometry, a material and a place in the hierarchy.
#pragma once

#include "scene/geometry.h"
#include "scene/material.h"

typedef struct gb_node {
    gb_object base;
    gb_geometry *geometry; // NULL in a pure group
    gb_material *material;
    struct gb_node *parent;
    gb_mat4 transform;
    gb_vec3 color; // multiplies the material's
    int id;
    double identity; // a whole number that copies of a scene keep; it names joints, and matches nodes for flow
    bool visible, cast_shadows, receive_shadows;
    gb_list tracks;
    gb_block *joints, *inverse_binds; // identities, and a matrix for each
    gb_block *morph_weights;
} gb_node;

extern const gb_class gb_node_class;

// Fails unless the matrix's last row is (0, 0, 0, 1).
bool gb_check_affine(const char *name, const gb_mat4 *matrix);
bool gb_fail_nesting(void);
