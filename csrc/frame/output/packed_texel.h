// The shaders' own reading of the packed G-buffer, compiled as C.
#pragma once

#include "base/memory.h"

#include <math.h>
#include <stdint.h>

typedef uint32_t uint;
typedef struct {
    uint x, y, z, w;
} uvec4;

// NOLINTBEGIN
#define float(x) ((float)(x))
#define int(x) ((int)(x))
#define abs fabsf
#define min GB_MIN
#include "../shaders/lib/unpack.glsl"
#undef float
#undef int
#undef abs
#undef min
// NOLINTEND
