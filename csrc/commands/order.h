// One command as it runs in one frame: where it writes, with what state, and what it needs.
#pragma once

#include "commands/writable.h"
#include "frame/commands.h"
#include "frame/draw/draw.h"

typedef struct {
    const gb_writable *how;
    gb_buffer buffer;
    const char *name;
    const gb_port *port; // the shader's variable that holds the value
} gb_destination;

typedef struct gb_order {
    gb_pass pass;
    char name[160];
    const gb_command *command;
    gb_event event;
    int token;     // its place among all the commands, as the host counts them
    int object_id; // of what it draws
    gb_destination destinations[GB_MAX_PORTS];
    int destination_count;
    int width, height;
    gb_draw_state state;
    bool has_own_depth, uses_frame_depth;
    gb_access access;
} gb_order;

// Fills in everything but `pass.access`, from `command`, `event`, `token` and `object_id`.
bool gb_resolve_order(const gb_frame *frame, gb_order *order);

// The size and mips of a texture that the commands make.
gb_image_desc gb_user_buffer_desc(const gb_settings *settings, gb_buffer buffer, const gb_optics *optics);
// Fails if the commands name more textures than a frame can hold.
bool gb_check_user_buffer_count(const gb_settings *settings);

// The `run` of each operation.
void gb_run_draw(gb_frame *frame, const void *data);
void gb_run_blit(gb_frame *frame, const void *data);
void gb_run_blur(gb_frame *frame, const void *data);
void gb_run_edit(gb_frame *frame, const void *data);

// Whether it draws a material into the G-buffer, for deferred lighting to shade.
static inline bool gb_draws_deferred(const gb_order *order) {
    return order->command->operation == GB_DRAW && !order->command->shader && !order->destination_count;
}

// Whether it leaves a surface in the frame's depth buffer, which the labels must then describe.
static inline bool gb_adds_surface(const gb_order *order) {
    return order->command->operation == GB_DRAW && order->uses_frame_depth && order->state.depth_write;
}

static inline const gb_command_buffer *gb_command_buffer_at(const gb_settings *settings, size_t index) {
    return (gb_command_buffer *)settings->commands.items[index];
}
