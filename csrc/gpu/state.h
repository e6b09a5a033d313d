// The state of this thread's context, for the files of gpu/ alone.
#pragma once

#include "base/cache.h"
#include "gpu/draw.h"
#include "gpu/egl.h"

#include <glad/gl.h>

enum { GB_SAMPLER_VARIANTS = 256 };

typedef struct {
    gb_context context;
    bool is_open, is_software, is_audited, is_lost;
    GLint block_alignment, max_texels, max_texture_units;
    gb_cache programs;
    GLuint samplers[GB_SAMPLER_VARIANTS];
    gb_image *pool;
    struct gb_stream_chunk *stream;
    GLuint framebuffer, vertex_array;
    gb_draw_state draw_state;
    bool draw_state_is_known;
    unsigned enabled_attributes;
} gb_gpu_state;

extern _Thread_local gb_gpu_state gb_gpu;

void gb_drawing_start(void);
gb_image_desc gb_image_desc_complete(gb_image_desc desc);
// When auditing, fills an image whose contents are undefined with garbage. llvmpipe would give zeros or the last frame.
void gb_image_spoil(const gb_image *image);
// With `everything`, these free all that they hold.
void gb_pool_recycle(bool everything);
void gb_stream_recycle(bool everything);

void gb_bind_texture(int unit, const gb_image *image, gb_sampling sampling);
void gb_bind_image(int unit, const gb_image *image, int level);
