// As math/depth.h, for cameras with a lens. A pixel that no ray reaches is empty.
#pragma once

#include "math/lens.h"

void gb_lens_positions(const gb_lens *lens, const gb_optics *optics, const float *depth, float *positions);
bool gb_lens_normals(const gb_lens *lens, const gb_optics *optics, const float *depth, float *normals);
