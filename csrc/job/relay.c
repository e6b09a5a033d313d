#include "job/relay.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/memory.h"

enum { MAX_GROUP = 8, IN_FLIGHT = MAX_GROUP + 1, GROUP_PIXELS = 1 << 17, MAX_PIXELS = 1 << 23 };
static const double MILLISECONDS = 100;

typedef struct {
    const gb_shot *shots;
    size_t count, started, shaded, finished;
    double start_time;
    gb_frame frames[IN_FLIGHT];
} relay;

bool gb_can_relay(const gb_shot *shot) {
    const gb_settings *settings = shot->settings;
    return shot->camera->lens.model == GB_LENS_NONE && gb_pixel_count(&shot->optics) <= MAX_PIXELS &&
           settings->samples <= 1 && !settings->commands.count && !settings->profile && !settings->capture;
}

// As many as fit the time that is left, at the pace so far.
static size_t group_size(const relay *r) {
    if (!r->started) return 1;
    double spent = gb_milliseconds() - r->start_time;
    double affordable = fmin((MILLISECONDS - spent) * (double)r->started / spent, MAX_GROUP);
    size_t size = 0, pixels = 0;
    while ((double)size + 1 <= affordable && r->started + size < r->count && pixels < GROUP_PIXELS)
        pixels += gb_pixel_count(&r->shots[r->started + size++].optics);
    return size;
}

// Small views are drawn together: the device rasterises each while the host culls and submits the next.
static void start_group(relay *r) {
    for (size_t end = r->started + group_size(r); r->started < end; r->started++) {
        gb_shot_start(&r->shots[r->started], &r->frames[r->started % IN_FLIGHT]);
        gb_gpu_flush();
    }
}

static void finish_up_to(relay *r, size_t end) {
    for (; r->finished < end; r->finished++)
        gb_shot_finish(&r->shots[r->finished], &r->frames[r->finished % IN_FLIGHT]);
}

// The host reads each view while the device is at the next. A software device only works by itself as it rasterises, so
// there the reading comes before the next view's shading; a GPU gets all of the next view first.
size_t gb_relay(const gb_shot *shots, size_t count) {
    relay r = {shots, count, .start_time = gb_milliseconds()};
    for (start_group(&r); r.shaded < r.started && !gb_failed();) {
        gb_frame *frame = &r.frames[r.shaded % IN_FLIGHT];
        if (gb_takes_cpu_paths(frame)) finish_up_to(&r, r.shaded);
        gb_shot_shade(&shots[r.shaded], frame);
        finish_up_to(&r, r.shaded++);
        if (r.shaded == r.started) start_group(&r);
    }
    finish_up_to(&r, r.started);
    return r.started;
}
