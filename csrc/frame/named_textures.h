// Outputs and commands' textures, as users' GLSL samples them: by name, in the units of their arrays.
#pragma once

#include "frame/frame.h"

// The buffers behind the samplers that a material's hooks declare and its uniforms do not fill.
gb_buffers gb_material_reads(const gb_settings *settings, const gb_material *material);
// Fails with advice if there is no such texture at this point of the frame. It may run a kernel.
bool gb_bind_named_texture(gb_frame *frame, const gb_slot *slot, gb_binding *binding);
// Drops the copies that were made, which the next step may outdate.
void gb_forget_named_textures(gb_frame *frame);
