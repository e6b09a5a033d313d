// Outputs and commands' textures, as users' GLSL samples them: by name, in the units of their arrays.
#pragma once

#include "frame/frame.h"

// The buffers behind an output or a command's texture; none if the name is unknown.
gb_buffers gb_name_reads(const gb_settings *settings, const char *name);
// The buffers behind the samplers that some GLSL declares and these uniforms do not fill.
gb_buffers gb_glsl_reads(const gb_settings *settings, const char *source, const gb_list *uniforms);
// The same for a material's hooks.
gb_buffers gb_material_reads(const gb_settings *settings, const gb_material *material);

// Starts a step. `pending` are the buffers that are yet to be made, and `written` those that the step changes.
void gb_open_named_textures(gb_frame *frame, gb_buffers pending, gb_buffers written);
// Whether there is such a texture at this point of the frame.
bool gb_has_named_texture(const gb_frame *frame, const char *name);
// The same, but fails with advice.
bool gb_require_named_texture(const gb_frame *frame, const char *name);
// Fails with advice if there is no such texture at this point of the frame. It may run a kernel.
bool gb_bind_named_texture(gb_frame *frame, const gb_slot *slot, gb_binding *binding);
// Returns a borrowed image to the pool when the step ends. Passes it through.
gb_image *gb_keep_for_step(gb_frame *frame, gb_image *image);
// Drops the copies that were made, which the next step may outdate.
void gb_forget_named_textures(gb_frame *frame);

// A borrowed image with the values of an (H, W) or (H, W, C) array. Bytes are whole numbers if they have one channel.
gb_image *gb_image_of_array(const gb_array *array);
