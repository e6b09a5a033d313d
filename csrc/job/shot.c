#include "job/shot.h"

#include "base/error.h"
#include "job/antialias.h"
#include "frame/planes.h"
#include "frame/plan.h"
#include "gpu/gpu.h"
#include "gpu/readback.h"

static gb_frame frame_of(const gb_shot *shot) {
    return (gb_frame){shot->renderer, &shot->job->snapshot, shot->settings, shot->host,
                      .studio_pose = &shot->camera->optics.pose};
}

gb_buffers gb_averaged_buffer(const gb_shot *shot, size_t index) {
    const gb_output *output = shot->requests->items[index].output;
    bool is_blended = shot->settings->samples > 1 && output && output->stored.is_set;
    return is_blended ? GB_BIT(output->stored.buffer) & (GB_BIT(GB_HDR) | GB_BIT(GB_COLOR)) : 0;
}

// Reads either the averaged requests or the others.
static void deliver(const gb_shot *shot, gb_frame *frame, bool averages) {
    gb_reader reader = {frame, &shot->job->motion, shot->camera};
    const gb_request *requests = shot->requests->items;
    for (size_t i = 0; i < shot->requests->count; i++)
        if (requests[i].output) reader.data[requests[i].output - gb_outputs] = shot->destinations[i];
    for (size_t i = 0; i < shot->requests->count; i++) {
        if ((gb_averaged_buffer(shot, i) != 0) != averages) continue;
        if (requests[i].output)
            gb_read_output(&reader, requests[i].output->name);
        else
            gb_image_read(frame->images[requests[i].buffer], (gb_region){0}, GB_FLOAT32, 4, shot->destinations[i]);
    }
    gb_reader_free(&reader);
}

static gb_buffers central_needs(const gb_shot *shot) {
    gb_buffers needs = 0;
    for (size_t i = 0; i < shot->requests->count; i++) {
        const gb_request *request = &shot->requests->items[i];
        if (!gb_averaged_buffer(shot, i)) needs |= request->output ? request->output->needs : GB_BIT(request->buffer);
    }
    return needs;
}

void gb_shot_start(const gb_shot *shot, gb_frame *frame) {
    *frame = frame_of(shot);
    const gb_output *depth = gb_find_output("depth");
    for (size_t i = 0; i < shot->requests->count; i++)
        if (shot->requests->items[i].output == depth) frame->depth_output = shot->destinations[i];
    if (gb_frame_begin(frame, &shot->optics) && gb_frame_plan(frame, central_needs(shot)))
        gb_frame_run_through(frame, GB_STAGE_GBUFFER);
}

void gb_shot_shade(const gb_shot *shot, gb_frame *frame) {
    if (!gb_frame_run_through(frame, GB_STAGE_DISPLAY) || gb_takes_cpu_paths(frame)) return;
    gb_buffers read = 0;
    for (size_t i = 0; i < shot->requests->count; i++)
        if (shot->requests->items[i].output && !gb_averaged_buffer(shot, i))
            read |= gb_buffers_read_back(frame, shot->requests->items[i].output);
    for (gb_buffer buffer = 0; buffer < GB_FIRST_USER_BUFFER; buffer++)
        if (read & GB_BIT(buffer) && frame->images[buffer]) gb_readback_start(frame->images[buffer]);
    gb_gpu_flush();
}

void gb_shot_finish(const gb_shot *shot, gb_frame *frame) {
    gb_frame_activate(frame);
    if (!gb_failed()) deliver(shot, frame, false);
    gb_frame_end(frame);
}

gb_frame_facts gb_shot_facts(const gb_shot *shot) {
    gb_optics optics = gb_fit_planes(&shot->optics, &shot->job->snapshot, shot->settings);
    return (gb_frame_facts){optics.near, optics.far, gb_depth_scale(&optics, shot->job->snapshot.bounds)};
}

static void shoot_samples(const gb_shot *shot, gb_buffers buffers) {
    gb_average average = gb_average_begin(shot->settings->samples, buffers, &shot->optics);
    for (int i = 0; i < average.count && !gb_failed(); i++) {
        if (i) gb_between_frames(shot->renderer);
        gb_frame frame = frame_of(shot);
        gb_optics shifted = gb_sample_optics(&average, &shot->optics, shot->pixel_span, i);
        if (gb_frame_begin(&frame, &shifted) && gb_frame_run(&frame, GB_BIT(GB_HDR))) {
            gb_average_add(&average, &frame, i);
            if (i == average.count - 1) deliver(shot, &frame, true);
        }
        gb_frame_end(&frame);
    }
    gb_average_end(&average);
}

gb_frame_facts gb_shoot(const gb_shot *shot) {
    gb_buffers blended = 0;
    for (size_t i = 0; i < shot->requests->count; i++) blended |= gb_averaged_buffer(shot, i);
    if (central_needs(shot) || !blended) {
        gb_frame frame;
        gb_shot_start(shot, &frame);
        gb_shot_shade(shot, &frame);
        gb_shot_finish(shot, &frame);
    }
    if (blended) shoot_samples(shot, blended);
    return gb_shot_facts(shot);
}
