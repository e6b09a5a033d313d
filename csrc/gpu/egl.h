// Headless OpenGL contexts.
#pragma once

#include "gbuffer.h"

typedef struct {
    void *display, *context;
} gb_context;

// Makes an OpenGL 4.5 context current on this thread, and loads GL's functions.
bool gb_context_open(gb_context *context, int index, gb_device *device);
void gb_context_close(gb_context *context);
