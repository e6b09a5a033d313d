// The options of screen-space effects. Lengths are in scene units, and NaN where they are automatic or unlimited.
#pragma once

#include "base/object.h"

typedef struct {
    gb_object base;
    double intensity, thickness, max_roughness;
    double max_distance, max_depth, edge_fade, facing_fade;
    int steps;
} gb_ssr;

typedef struct {
    gb_object base;
    double intensity, radius;
    int slices, steps;
} gb_ssao;

typedef struct {
    gb_object base;
    double intensity, threshold;
    double radius; // as a share of the picture's height
} gb_bloom;

extern const gb_class gb_ssr_class, gb_ssao_class, gb_bloom_class;
