// What can be reconstructed from a depth image of a camera's size. A depth of 0, or one that is not finite, is empty.
#pragma once

#include "math/camera.h"

#include <stddef.h>

// Raw reversed-Z values to depth; works in place. The camera must have planes.
void gb_depth_from_raw(const gb_optics *optics, const float *raw, size_t count, float *depth);
void gb_distance_from_depth(const gb_optics *optics, const float *depth, float *distance);
void gb_positions_from_depth(const gb_optics *optics, const float *depth, float *positions);
// The five-tap method: on each axis, uses the side where two neighbours best predict the centre.
void gb_normals_from_depth_image(const gb_optics *optics, const float *depth, float *normals);
