// Users' command buffers as steps of a frame, and the textures that they name.
#pragma once

#include "frame/plan.h"

// Adds the commands of the event before or after a stage.
void gb_plan_commands(const gb_frame *frame, gb_plan *plan, gb_stage stage, bool after);

// The buffer of a texture that the commands make, or GB_BUFFER_COUNT.
gb_buffer gb_find_user_buffer(const gb_settings *settings, const char *name);
// NULL past the last one.
const char *gb_user_buffer_name(const gb_settings *settings, gb_buffer buffer);
// The type and shape that it has as an output.
gb_array gb_user_buffer_layout(const gb_settings *settings, gb_buffer buffer, const gb_optics *optics);
