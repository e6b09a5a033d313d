// Rendering one view of a job.
#include "base/error.h"
#include "job/resample.h"

typedef struct {
    gb_shot shot;
    gb_frame_facts facts;
} view_order;

static void render_view(void *argument) {
    view_order *order = argument;
    order->facts = (order->shot.camera->lens.model == GB_LENS_NONE ? gb_shoot : gb_shoot_through_lens)(&order->shot);
}

static bool check_background(const gb_settings *settings, const gb_optics *optics) {
    if (!settings->background_image) return true;
    const size_t *shape = settings->background_image->pixels->array.shape;
    return (shape[0] == (size_t)optics->height && shape[1] == (size_t)optics->width) ||
           gb_fail(GB_ERROR_VALUE, "background must have the camera's shape (%d, %d, 3), not (%zu, %zu, 3)",
                   optics->height, optics->width, shape[0], shape[1]);
}

bool gb_render(gb_renderer *renderer, const gb_job *job, const gb_object *camera, void *const *destinations,
               const gb_host *host, gb_frame_facts *facts) {
    const gb_optics *optics = gb_optics_of(camera);
    if (!optics || !check_background(job->settings, optics)) return false;
    view_order order = {
        {renderer, job, job->settings, host, (const gb_camera *)camera, *optics, 1, &job->requests, destinations}};
    bool ok = gb_renderer_run(renderer, render_view, &order);
    if (facts) *facts = order.facts;
    return ok;
}
