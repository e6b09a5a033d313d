#include "job/job.h"

#include "base/error.h"
#include "base/memory.h"
#include "frame/commands.h"

size_t gb_add_request(gb_requests *requests, gb_request request) {
    for (size_t i = 0; i < requests->count; i++)
        if (requests->items[i].output == request.output && requests->items[i].buffer == request.buffer) return i;
    requests->items[requests->count] = request;
    return requests->count++;
}

gb_named_array gb_request_layout(gb_request request, const gb_settings *settings, const gb_optics *optics) {
    if (request.output)
        return (gb_named_array){request.output->name, gb_output_layout(request.output, settings, optics)};
    return (gb_named_array){gb_user_buffer_name(settings, request.buffer),
                            gb_user_buffer_layout(settings, request.buffer, optics)};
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
        gb_add_request(&job->requests, (gb_request){output, buffer});
}

static void request_all(gb_job *job) {
    for (const gb_output *output = gb_outputs; output->name; output++)
        if (!output->layout && !(output->lacks && output->lacks(job->settings)) &&
            (!output->is_of_interest || output->is_of_interest(&job->snapshot)))
            gb_add_request(&job->requests, (gb_request){output, GB_BUFFER_COUNT});
    for (gb_buffer buffer = GB_FIRST_USER_BUFFER; gb_user_buffer_name(job->settings, buffer); buffer++)
        gb_add_request(&job->requests, (gb_request){NULL, buffer});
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
        // Planes and shadow maps must cover what commands draw.
        job->snapshot.bounds = gb_box_union(job->snapshot.bounds, gb_commands_bounds(job->settings));
        if (job->settings->flow_camera) gb_motion_find(&job->motion, &job->snapshot, job->settings);
        if (!outputs) request_all(job);
        for (size_t i = 0; outputs && i < output_count; i++) request_by_name(job, outputs[i]);
    }
    if (!gb_failed()) return job;
    gb_job_destroy(job);
    return NULL;
}

void gb_job_destroy(gb_job *job) {
    if (!job) return;
    gb_motion_free(&job->motion);
    gb_snapshot_free(&job->snapshot);
    gb_release((gb_object *)job->scene);
    gb_release((gb_object *)job->settings);
    free(job);
}

size_t gb_job_output_count(const gb_job *job) {
    return job->requests.count;
}

bool gb_job_output(const gb_job *job, const gb_object *camera, size_t index, gb_named_array *output) {
    const gb_optics *optics = gb_optics_of(camera);
    if (!optics) return false;
    if (index >= job->requests.count) return gb_fail(GB_ERROR_VALUE, "the job has no output %zu", index);
    *output = gb_request_layout(job->requests.items[index], job->settings, optics);
    return true;
}
