// A snapshot with its settings and outputs, and rendering one view of it.
#include "base/error.h"
#include "base/memory.h"
#include "frame/commands.h"
#include "frame/outputs.h"

#include <string.h>

// One of the table's outputs, or else a texture that a command makes.
typedef struct {
    const gb_output *output;
    gb_buffer buffer;
} request;

struct gb_job {
    gb_scene *scene;
    gb_settings *settings;
    gb_snapshot snapshot;
    request requests[GB_MAX_OUTPUTS + GB_BUFFER_COUNT];
    size_t request_count;
    gb_buffers needs;
};

static void add_request(gb_job *job, const gb_output *output, gb_buffer buffer) {
    for (size_t i = 0; i < job->request_count; i++)
        if (job->requests[i].output == output && job->requests[i].buffer == buffer) return;
    job->requests[job->request_count++] = (request){output, buffer};
    job->needs |= output ? output->needs : GB_BIT(buffer);
}

static void fail_unknown(const gb_job *job, const char *name) {
    gb_text known = {0};
    for (const gb_output *output = gb_outputs; output->name; output++)
        if (!output->layout) gb_text_join(&known, ", ", output->name);
    for (gb_buffer buffer = GB_FIRST_USER_BUFFER; gb_user_buffer_name(job->settings, buffer); buffer++)
        gb_text_join(&known, ", ", gb_user_buffer_name(job->settings, buffer));
    gb_fail(GB_ERROR_VALUE, "outputs has '%.100s', which is unknown; pass \"all\", or some of: %s", name,
            gb_text_chars(&known));
    gb_text_free(&known);
}

static void request_by_name(gb_job *job, const char *name) {
    const gb_output *output = gb_find_output(name);
    gb_buffer buffer = output ? GB_BUFFER_COUNT : gb_find_user_buffer(job->settings, name);
    const char *lacking = output && output->lacks ? output->lacks(job->settings) : NULL;
    if (lacking)
        gb_fail(GB_ERROR_VALUE, "the output '%s' needs %s", name, lacking);
    else if (!output && buffer == GB_BUFFER_COUNT)
        fail_unknown(job, name);
    else
        add_request(job, output, buffer);
}

static void request_all(gb_job *job) {
    for (const gb_output *output = gb_outputs; output->name; output++)
        if (!output->layout && !(output->lacks && output->lacks(job->settings)) &&
            (!output->is_of_interest || output->is_of_interest(&job->snapshot)))
            add_request(job, output, GB_BUFFER_COUNT);
    for (gb_buffer buffer = GB_FIRST_USER_BUFFER; gb_user_buffer_name(job->settings, buffer); buffer++)
        add_request(job, NULL, buffer);
}

gb_job *gb_job_create(gb_object *scene, gb_object *settings, const char *const *outputs, size_t output_count) {
    bool typed = gb_expect(scene, &gb_scene_class, "scene") && gb_expect(settings, &gb_settings_class, "settings");
    gb_job *job = typed ? gb_allocate(1, sizeof *job) : NULL;
    if (!job) return NULL;
    job->scene = gb_freeze(scene);
    job->settings = gb_freeze(settings);
    if (job->scene && job->settings &&
        gb_snapshot_take(&job->snapshot, job->scene, job->settings->time,
                         job->settings->restricted ? &job->settings->only : NULL)) {
        if (!outputs) request_all(job);
        for (size_t i = 0; outputs && i < output_count; i++) request_by_name(job, outputs[i]);
    }
    if (!gb_failed()) return job;
    gb_job_destroy(job);
    return NULL;
}

void gb_job_destroy(gb_job *job) {
    if (!job) return;
    gb_snapshot_free(&job->snapshot);
    gb_release((gb_object *)job->scene);
    gb_release((gb_object *)job->settings);
    free(job);
}

size_t gb_job_output_count(const gb_job *job) {
    return job->request_count;
}

bool gb_job_output(const gb_job *job, const gb_object *camera, size_t index, gb_named_array *output) {
    const gb_optics *optics = gb_optics_of(camera);
    if (!optics) return false;
    if (index >= job->request_count) return gb_fail(GB_ERROR_VALUE, "the job has no output %zu", index);
    const request *r = &job->requests[index];
    *output = r->output ? (gb_named_array){r->output->name, gb_output_layout(r->output, job->settings, optics)}
                        : (gb_named_array){gb_user_buffer_name(job->settings, r->buffer),
                                           gb_user_buffer_layout(job->settings, r->buffer, optics)};
    return true;
}

typedef struct {
    gb_renderer *renderer;
    const gb_job *job;
    const gb_optics *optics;
    void *const *destinations;
    const gb_host *host;
    gb_frame_facts *facts;
} view_order;

static void deliver(gb_frame *frame, const gb_job *job, void *const *destinations) {
    gb_reader reader = {frame};
    for (size_t i = 0; i < job->request_count; i++)
        if (job->requests[i].output) reader.data[job->requests[i].output - gb_outputs] = destinations[i];
    for (size_t i = 0; i < job->request_count; i++) {
        const request *r = &job->requests[i];
        if (r->output)
            gb_read_output(&reader, r->output->name);
        else
            gb_image_read(frame->images[r->buffer], (gb_region){0}, GB_FLOAT32, 4, destinations[i]);
    }
    gb_reader_free(&reader);
}

static void render_view(void *argument) {
    const view_order *order = argument;
    gb_frame frame = {order->renderer, &order->job->snapshot, order->job->settings, order->host};
    if (gb_frame_begin(&frame, order->optics) && gb_frame_run(&frame, order->job->needs))
        deliver(&frame, order->job, order->destinations);
    if (order->facts)
        *order->facts = (gb_frame_facts){frame.view.optics.near, frame.view.optics.far, gb_depth_scale(&frame)};
    gb_frame_end(&frame);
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
    return optics && check_background(job->settings, optics) &&
           gb_renderer_run(renderer, render_view, &(view_order){renderer, job, optics, destinations, host, facts});
}
