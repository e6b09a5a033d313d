// A frame is a list of steps: the built-in passes, with users' commands between them. Only the steps that lead to a
// needed buffer run.
#pragma once

#include "frame/frame.h"

typedef enum {
    GB_STAGE_SETUP,
    GB_STAGE_GBUFFER,
    GB_STAGE_LIGHTING,
    GB_STAGE_OPAQUE,
    GB_STAGE_SKYBOX,
    GB_STAGE_REFLECTIONS,
    GB_STAGE_TRANSPARENT,
    GB_STAGE_EFFECTS,
    GB_STAGE_DISPLAY,
    GB_FRAME_STAGES,
} gb_stage;

// How a step uses buffers. One that it changes but does not create is needed from earlier steps if it is wanted later.
typedef struct {
    gb_buffers reads;
    gb_buffers writes;  // none: the step is off
    gb_buffers creates; // those that it makes from nothing, unless it also reads them
    bool always;        // it runs even if nothing that it writes is wanted
} gb_access;

typedef struct {
    const char *name;
    gb_stage stage;
    // Both see in frame->wanted what is needed after the step.
    gb_access (*access)(const gb_frame *frame, const void *data);
    void (*run)(gb_frame *frame, const void *data);
} gb_pass;

typedef struct {
    const gb_pass *pass;
    const void *data; // NULL for the built-in passes
    gb_access access;
    gb_buffers wanted;
    bool runs;
} gb_step;

// gb_frame_run in parts, so that several frames can take turns.
bool gb_frame_plan(gb_frame *frame, gb_buffers needed);
bool gb_frame_run_through(gb_frame *frame, gb_stage last);
void gb_plan_free(struct gb_plan *plan);
