// Users' command buffers as steps of a frame, and the textures that they name. The work is done in commands/.
#pragma once

#include "frame/plan.h"

// A frame's commands, checked and resolved. Start with {0}.
typedef struct {
    struct gb_order *orders;
    size_t count;
} gb_script;

// Free `orders` afterwards, whatever the result.
bool gb_read_script(const gb_frame *frame, gb_script *script);
// The next command of the event before or after a stage, as a step; one with no pass if there is none. Start `cursor`
// at 0 for each event.
gb_step gb_next_command(const gb_script *script, gb_stage stage, bool after, size_t *cursor);

// The buffer of a texture that the commands make, or GB_BUFFER_COUNT.
gb_buffer gb_find_user_buffer(const gb_settings *settings, const char *name);
// NULL past the last one.
const char *gb_user_buffer_name(const gb_settings *settings, gb_buffer buffer);
// The type and shape that it has as an output.
gb_array gb_user_buffer_layout(const gb_settings *settings, gb_buffer buffer, const gb_optics *optics);

// The box around the surfaces that commands add to the frame.
gb_box gb_commands_bounds(const gb_settings *settings);

// Whether some command could give depth to an empty pixel without filling all of its other buffers.
bool gb_commands_may_expose(const gb_settings *settings);

// Whether some command draws, writes the G-buffer or uses its stencil, and so needs it as separate targets.
bool gb_commands_touch_gbuffer(const gb_settings *settings);

// Shows the host, under the token -1, every output that a step has just changed.
void gb_capture_step(gb_frame *frame, const char *step, gb_buffers changed);
