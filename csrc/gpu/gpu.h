// The life of a renderer's GL context. Every function in gpu/ acts on the context of the calling thread, and once an
// error is pending those that would draw or allocate do nothing, so a pass need only check for NULL.
#pragma once

#include "gbuffer.h"

bool gb_gpu_open(int index, gb_device *device);
void gb_gpu_close(void);

// Whether the device is a CPU rasteriser, where triangles cost about as much as pixels.
bool gb_gpu_is_software(void);
// Turns GL's errors into ours, and fails if the host has given up. `doing` names the work for the message.
bool gb_gpu_check(const char *doing);
// Starts what has been issued.
void gb_gpu_flush(void);
// Waits for it too.
void gb_gpu_finish(void);
// After a whole render: recycles what was borrowed or streamed, and lets go of what has long been idle.
void gb_gpu_end_render(void);
