// A device, and what has been made for it.
#pragma once

#include "base/cache.h"
#include "gpu/worker.h"

struct gb_renderer {
    gb_worker *worker;
    gb_cache cache; // meshes, textures, shadow maps and the like
};

// Runs a task with the renderer's context current, as one render: afterwards, what it borrowed or streamed is recycled.
bool gb_renderer_run(gb_renderer *renderer, gb_task task, void *argument, const gb_host *host);
// Recycles what the frames so far borrowed or streamed, so that a render of many frames needs the memory of one.
void gb_between_frames(gb_renderer *renderer);
