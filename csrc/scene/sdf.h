// Raymarched distance fields.
#pragma once

#include "scene/geometry.h"

typedef enum { GB_SPACE_OBJECT, GB_SPACE_WORLD } gb_sdf_space;

// Distances are in the field's units. A value that is not given is -1 or NaN.
typedef struct {
    int max_steps;
    double hit_distance, step_scale;
} gb_march;

typedef struct {
    gb_geometry geometry;
    gb_block *glsl;
    gb_list uniforms;
    gb_vec3 size;
    int space; // gb_sdf_space
    bool stretch, clip, full_screen, shadows, reuse_prepass;
    gb_march march, shadow_march;
    double max_distance, normal_distance;

    const char *stray_uniform;
    bool may_loop; // its text has loops, or includes text that may
} gb_sdf;

extern const gb_class gb_sdf_class;

// How it is marched for the camera, or for a light.
gb_march gb_sdf_march(const gb_sdf *sdf, bool for_shadow);
