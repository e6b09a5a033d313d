// Raymarched distance fields.
#pragma once

#include "scene/geometry.h"

typedef struct {
    gb_geometry geometry;
    gb_block *glsl;
    gb_list uniforms;
} gb_sdf;

extern const gb_class gb_sdf_class;
