// Textures. Row 0 is the top of the picture.
#pragma once

#include "gbuffer.h"
#include "gpu/buffer.h"

typedef enum {
    GB_R32F,
    GB_RG32F,
    GB_RGBA32F,
    GB_RGBA16F,
    GB_R8,
    GB_RGBA8,
    GB_SRGB8_ALPHA8,
    GB_RGB10_A2,
    GB_R8UI,
    GB_R32I,
    GB_RG32UI,
    GB_RGBA32UI,
    GB_DEPTH32F,
    GB_DEPTH32F_STENCIL8,
} gb_format;

// GB_TEXELS is a buffer texture: a long row, read with texelFetch.
typedef enum { GB_2D, GB_2D_ARRAY, GB_CUBE, GB_3D, GB_TEXELS } gb_image_type;

enum { GB_ALL_LEVELS = -1, GB_CUBE_FACES = 6 };

// A height, depth or number of levels left at 0 is 1. `depth` counts layers, and is six for a cube.
typedef struct {
    gb_format format;
    int width, height, depth, levels;
    gb_image_type type;
} gb_image_desc;

typedef struct gb_image {
    gb_image_desc desc;
    unsigned id, buffer, stencil_view;
    gb_span staging; // these four are gpu/readback.c's
    void *fence, *viewed;
    size_t viewed_bytes;
    struct gb_image *next_in_pool;
    int idle_renders; // -1 while borrowed
} gb_image;

typedef struct {
    bool linear, mipmaps;
    bool compare;       // a shadow sampler: 1 where the reference is at least as near
    bool stencil;       // read the stencil of a depth-stencil image
    int wrap_u, wrap_v; // 0 clamps, 1 repeats, 2 mirrors
} gb_sampling;

// Rows of one layer of one level; with `rows` 0, every row.
typedef struct {
    int level, layer, first_row, rows;
} gb_region;

// The contents start undefined.
gb_image *gb_image_create(gb_image_desc desc);
void gb_image_destroy(void *image);
size_t gb_image_bytes(const gb_image *image);
int gb_format_channels(gb_format format);
gb_dtype gb_format_dtype(gb_format format);
bool gb_format_is_unsigned(gb_format format);
// The smallest float32 format that holds so many channels and can be written by a kernel.
gb_format gb_float_format(int channels);

// An image that goes back to the pool at the end of the render, or sooner through gb_image_return.
gb_image *gb_image_borrow(gb_image_desc desc);
void gb_image_return(gb_image *image);

// Fills level 0 of every layer. A GB_TEXELS image takes its own format; the others convert.
void gb_image_write(gb_image *image, gb_dtype dtype, int channels, const void *data);
// Sets every texel of some rows to one that is in the image's own type and channels.
void gb_image_fill(gb_image *image, gb_region region, const void *texel);
// Waits for the image, and converts it as GL does. Its own type and channels are by far the fastest.
void gb_image_read(const gb_image *image, gb_region region, gb_dtype dtype, int channels, void *data);
// Copies a layer of level 0 between images of one size and format.
void gb_image_copy(const gb_image *source, int source_layer, gb_image *destination, int destination_layer);
// Fills the other levels from level 0.
void gb_image_mipmap(gb_image *image);
