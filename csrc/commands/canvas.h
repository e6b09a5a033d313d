// The images that one command draws into, and the GLSL that carries a shader's values there.
#pragma once

#include "commands/order.h"

typedef struct {
    gb_targets targets;
    uint32_t kept_channels; // four bits for each target
    gb_view view;           // the frame's, at the targets' size
    gb_text glsl;           // declares the targets, and defines gb_store_outputs
    gb_text defines;        // for lib/labels.glsl
} gb_canvas;

// Makes, and clears, whatever the command uses and the frame lacks so far.
void gb_make_missing_buffers(gb_frame *frame, const gb_order *order);
// Draws into the command's destinations from now on. gb_close_canvas must follow whatever happens.
void gb_open_canvas(gb_frame *frame, const gb_order *order, gb_canvas *canvas);
void gb_close_canvas(gb_frame *frame, const gb_order *order, gb_canvas *canvas);

// A user's stage with its `in` or `out` variables made plain ones, for our own main to fill or store. Free `text`.
gb_source gb_without_ports(const gb_block *glsl, const char *label, const char *keyword, gb_ports *ports);

// Writes an image into the command's one destination, where `changed` is not 0, or everywhere if that is NULL.
void gb_copy_image(gb_frame *frame, const gb_order *order, const gb_image *source, const gb_image *changed);
