// Eight floats at any address, for the GB_VECTORISED loops that the compiler would not lay out well by itself.
#pragma once

#include <stdint.h>

enum { GB_LANES = 8 };

typedef float gb_lanes __attribute__((vector_size(4 * GB_LANES), aligned(4), may_alias));
typedef int32_t gb_lane_bits __attribute__((vector_size(4 * GB_LANES)));
