// One pinhole picture, from its frames to the caller's memory.
#pragma once

#include "job/job.h"

typedef struct {
    gb_renderer *renderer;
    const gb_job *job;
    const gb_settings *settings; // the job's, but for the background
    const gb_host *host;
    const gb_camera *camera; // the caller's
    gb_optics optics;        // its own, or a facet's
    double pixel_span;       // how many pixels wide the area is that antialiasing averages
    const gb_requests *requests;
    void *const *destinations; // one for each request
} gb_shot;

// Runs on the renderer's thread. Afterwards nothing that it borrowed or streamed may be used.
gb_frame_facts gb_shoot(const gb_shot *shot);
// The same in parts, for a shot that averages nothing, so that several can take turns. The first part draws the
// G-buffer and the second the rest; neither waits for the outputs. The third must follow whatever happens.
void gb_shot_start(const gb_shot *shot, gb_frame *frame);
void gb_shot_shade(const gb_shot *shot, gb_frame *frame);
void gb_shot_finish(const gb_shot *shot, gb_frame *frame);
gb_frame_facts gb_shot_facts(const gb_shot *shot);

// The buffer whose average over the samples a request is, as a set; empty if it comes from the centre frame.
gb_buffers gb_averaged_buffer(const gb_shot *shot, size_t index);
