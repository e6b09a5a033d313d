// The images that surfaces are drawn into.
#pragma once

#include "frame/draw/draw.h"

// The depth buffer, made if there is none. Says whether it is new, and so needs clearing.
gb_image *gb_depth_target(gb_frame *frame, bool *is_new);
// Draws into the depth buffer and those of the surface and label buffers that are wanted, making and clearing any that
// do not exist. Returns a pass for them; `defines` is its storage.
gb_draw_pass gb_begin_gbuffer(gb_frame *frame, gb_text *defines);
