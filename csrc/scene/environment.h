// Image-based light: the sky, and reflection probes.
#pragma once

#include "math/linear.h"
#include "scene/texture.h"

typedef struct {
    gb_object base;
    gb_pixels *image; // equirectangular
    double intensity;
    double rotation_degrees;
    bool visible;
} gb_environment;

typedef struct {
    gb_object base;
    gb_vec3 position;
    gb_box bounds;
    double blend_distance;
    int resolution;
} gb_probe;

extern const gb_class gb_environment_class, gb_probe_class;
