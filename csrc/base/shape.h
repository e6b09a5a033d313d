// The shape patterns of field tables, such as "N,3|4" or "H,W;H,W,3".
#pragma once

#include "gbuffer.h"

// Fails with a message that names the argument, the pattern and the shape that it got.
bool gb_shape_check(const char *name, const char *pattern, const gb_array *array);
// The shape of a pattern that has only numbers.
gb_array gb_shape_fixed(const char *pattern);
