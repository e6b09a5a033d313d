// Draws items lit, straight into `hdr`.
#pragma once

#include "frame/draw/draw.h"

// What that reads, besides the depth buffer and what users' GLSL samples.
gb_buffers gb_forward_reads(const gb_frame *frame, bool is_opaque);
// Into the current targets. The pass needs only its state and `after_prepass`.
void gb_draw_lit(gb_frame *frame, gb_draw_pass pass, bool is_opaque, const gb_item *const *items, size_t count);
