// Rendering the views of a job.
#include "base/error.h"
#include "base/memory.h"
#include "job/relay.h"
#include "job/resample.h"

typedef struct {
    gb_shot shots[GB_MAX_VIEWS_AT_ONCE];
    gb_view_order *views;
    size_t count, drawn;
} order;

static void render_some(void *argument) {
    order *o = argument;
    size_t relayed = 0;
    while (relayed < o->count && gb_can_relay(&o->shots[relayed])) relayed++;
    if (relayed > 1) {
        o->drawn = gb_relay(o->shots, relayed);
        for (size_t i = 0; i < o->drawn; i++) o->views[i].facts = gb_shot_facts(&o->shots[i]);
        return;
    }
    o->views->facts = (o->shots->camera->lens.model == GB_LENS_NONE ? gb_shoot : gb_shoot_through_lens)(o->shots);
    o->drawn = 1;
}

static bool check_background(const gb_settings *settings, const gb_optics *optics) {
    if (!settings->background_image) return true;
    const size_t *shape = settings->background_image->pixels->array.shape;
    return (shape[0] == (size_t)optics->height && shape[1] == (size_t)optics->width) ||
           gb_fail(GB_ERROR_VALUE, "background must have the camera's shape (%d, %d, 3), not (%zu, %zu, 3)",
                   optics->height, optics->width, shape[0], shape[1]);
}

size_t gb_render_some(gb_renderer *renderer, const gb_job *job, gb_view_order *views, size_t count,
                      const gb_host *host) {
    order o = {.views = views, .count = GB_MIN(count, GB_MAX_VIEWS_AT_ONCE)};
    for (size_t i = 0; i < o.count; i++) {
        const gb_optics *optics = gb_optics_of(views[i].camera);
        if (!optics || !check_background(job->settings, optics)) return 0;
        const gb_camera *camera = (const gb_camera *)views[i].camera;
        o.shots[i] =
            (gb_shot){renderer, job, job->settings, host, camera, *optics, 1, &job->requests, views[i].destinations};
    }
    return count && gb_renderer_run(renderer, render_some, &o, host) ? o.drawn : 0;
}

bool gb_render(gb_renderer *renderer, const gb_job *job, const gb_object *camera, void *const *destinations,
               const gb_host *host, gb_frame_facts *facts) {
    gb_view_order view = {camera, destinations};
    bool ok = gb_render_some(renderer, job, &view, 1, host);
    if (facts) *facts = view.facts;
    return ok;
}
