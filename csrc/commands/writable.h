// The outputs that commands can write, and how each is stored.
#pragma once

#include "frame/buffers.h"
#include "scene/command.h"

enum { GB_RGB = 7, GB_A = 8, GB_RGBA = 15 };

typedef struct {
    const char *name;
    gb_buffer buffer;
    unsigned channels;
    const char *stored; // GLSL for a texel, from the vec4 `gb_value`; for GB_A, just its last channel
    gb_event first_event;
} gb_writable;

// How a command's own texture is written.
extern const gb_writable gb_user_writable;

const gb_writable *gb_find_writable(const char *name);
// For an output that is not writable. Always returns false.
bool gb_fail_derived(const char *name);
