#include "frame/renderer.h"

#include "base/error.h"
#include "base/memory.h"
#include "gpu/gpu.h"

// For shadow maps and probes that the latest render did not use.
static const size_t IDLE_BYTES = (size_t)96 << 20;

static void open_device(void *argument) {
    gb_device *device = argument;
    gb_gpu_open(device->index, device);
}

static void close_device(void *argument) {
    gb_cache_clear(&((gb_renderer *)argument)->cache);
    gb_gpu_close();
}

gb_renderer *gb_renderer_open(int index, gb_device *device) {
    *device = (gb_device){.index = index, .cuda_index = -1};
    gb_renderer *renderer = gb_allocate(1, sizeof *renderer);
    if (!renderer) return NULL;
    renderer->cache.budget = IDLE_BYTES;
    renderer->worker = gb_worker_start();
    if (renderer->worker && gb_worker_run(renderer->worker, open_device, device, NULL)) return renderer;
    gb_renderer_destroy(renderer);
    return NULL;
}

bool gb_renderer_close(gb_renderer *renderer) {
    return !renderer->worker || gb_worker_stop(renderer->worker, close_device, renderer);
}

void gb_renderer_destroy(gb_renderer *renderer) {
    if (!renderer || !gb_renderer_close(renderer)) return;
    gb_worker_free(renderer->worker);
    free(renderer);
}

void gb_between_frames(gb_renderer *renderer) {
    gb_gpu_check("reading the outputs");
    gb_gpu_end_render();
    gb_cache_sweep(&renderer->cache);
}

typedef struct {
    gb_renderer *renderer;
    gb_task task;
    void *argument;
} one_render;

static void run_and_recycle(void *argument) {
    const one_render *render = argument;
    if (gb_gpu_check("starting a render")) render->task(render->argument);
    gb_between_frames(render->renderer);
}

bool gb_renderer_run(gb_renderer *renderer, gb_task task, void *argument, const gb_host *host) {
    return gb_worker_run(renderer->worker, run_and_recycle, &(one_render){renderer, task, argument}, host);
}
