// Takes a facet's pixels into the picture.
#pragma once

#include "job/facets.h"

// `size` is in bytes a pixel.
void gb_gather_nearest(const gb_facet *facet, const void *from, void *to, size_t size);
// After gb_gather_nearest: interpolates floats, or sRGB bytes in linear light, so that edges lie where the true rays
// put them. If `alpha` is given, pixels with no coverage around them are left as they are.
void gb_gather_smooth(const gb_facet *facet, const void *from, const float *alpha, const gb_array *to);
