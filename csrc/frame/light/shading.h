// What the passes that light or display surfaces have in common.
#pragma once

#include "frame/draw/draw.h"

// The screen-space buffers that opaque surfaces are lit with.
gb_buffers gb_screen_lighting(const gb_frame *frame);
// The defines of lib/indirect.glsl and, for opaque surfaces, of those buffers.
void gb_write_shading_defines(const gb_frame *frame, bool is_opaque, gb_text *defines);
// The define of lib/tonemap.glsl.
const char *gb_tonemap_define(const gb_frame *frame);
