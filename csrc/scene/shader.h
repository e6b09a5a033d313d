// A whole GLSL program of a user's, for commands.
#pragma once

#include "scene/uniform.h"

typedef struct {
    gb_object base;
    gb_block *vertex, *geometry, *fragment;
    gb_list uniforms;

    uint64_t hash;
    gb_ports outputs;
    const char *stray_uniform;
    bool is_shadertoy, discards, sets_depth;
} gb_shader;

extern const gb_class gb_shader_class;

// The digit of "iChannel0" to "iChannel3", or -1.
int gb_channel_number(const char *uniform);
