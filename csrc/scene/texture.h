// Images, and how a material or shader samples them.
#pragma once

#include "base/block.h"

typedef struct {
    gb_object base;
    gb_block *pixels; // (H, W, 4), uint8 or float32
    bool encoded;     // used as a colour, it is sRGB
    bool has_cutouts;
} gb_pixels;

typedef enum { GB_WRAP_CLAMP, GB_WRAP_REPEAT, GB_WRAP_MIRROR } gb_wrap;
typedef enum { GB_FILTER_NEAREST, GB_FILTER_LINEAR } gb_filter;

typedef struct {
    gb_object base;
    gb_pixels *image;
    int wrap_u, wrap_v; // gb_wrap
    int filter;         // gb_filter
    bool mipmaps;
    int uv_set;             // -1 leaves it to the slot
    double transform[2][3]; // NaN in the first entry when there is none
} gb_texture;

extern const gb_class gb_pixels_class, gb_texture_class;
