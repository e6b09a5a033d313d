#include "frame/plan.h"

#include "base/error.h"
#include "base/memory.h"
#include "frame/commands.h"
#include "frame/named_textures.h"
#include "gpu/gpu.h"
#include "passes/passes.h"

#include <time.h>

void gb_plan_add(gb_plan *plan, const gb_pass *pass, const void *data) {
    if (gb_reserve(&plan->steps, &plan->capacity, plan->count + 1, sizeof *plan->steps))
        plan->steps[plan->count++] = (gb_step){pass, data};
}

#define PASS_ADDRESS(name) &gb_##name##_pass,

static void list_steps(const gb_frame *frame, gb_plan *plan) {
    static const gb_pass *const passes[] = {GB_PASSES(PASS_ADDRESS)};
    for (gb_stage stage = 0; stage < GB_FRAME_STAGES; stage++) {
        gb_plan_commands(frame, plan, stage, false);
        for (size_t i = 0; i < GB_COUNT(passes); i++)
            if (passes[i]->stage == stage) gb_plan_add(plan, passes[i], NULL);
        gb_plan_commands(frame, plan, stage, true);
    }
}

static void choose_steps(gb_frame *frame, gb_plan *plan, gb_buffers needed) {
    for (size_t i = plan->count; i-- > 0;) {
        gb_step *step = &plan->steps[i];
        frame->wanted = step->wanted = needed;
        step->access = step->pass->access(frame, step->data);
        step->runs = step->access.always || (step->access.writes & needed);
        if (step->runs) needed = (needed & ~step->access.creates) | step->access.reads;
    }
}

static double now_in_milliseconds(void) {
    struct timespec now;
    gb_gpu_finish();
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

typedef struct {
    const gb_host *host;
    const char *name;
    double milliseconds;
    gb_text reads, writes;
} timing;

static void tell_host(void *argument) {
    const timing *t = argument;
    if (!t->host->timed(t->host->user, t->name, t->milliseconds, gb_text_chars(&t->reads), gb_text_chars(&t->writes)))
        gb_fail(GB_ERROR_HOST, "the profiling callback failed");
}

static void report_time(const gb_frame *frame, const gb_step *step, gb_buffers existing, double milliseconds) {
    timing t = {frame->host, step->pass->name, milliseconds};
    for (gb_buffer buffer = 0; buffer < GB_BUFFER_COUNT; buffer++) {
        if (step->access.reads & existing & GB_BIT(buffer))
            gb_text_join(&t.reads, " ", gb_buffer_name(frame->settings, buffer));
        if (step->access.writes & step->wanted & GB_BIT(buffer))
            gb_text_join(&t.writes, " ", gb_buffer_name(frame->settings, buffer));
    }
    gb_worker_call_back(frame->renderer->worker, tell_host, &t);
    gb_text_free(&t.reads);
    gb_text_free(&t.writes);
}

static void run_step(gb_frame *frame, const gb_step *step, gb_buffers existing) {
    bool timed = frame->settings->profile && frame->host && frame->host->timed;
    double start = timed ? now_in_milliseconds() : 0;
    frame->wanted = step->wanted;
    gb_frame_activate(frame);
    step->pass->run(frame, step->data);
    gb_forget_named_textures(frame);
    if (gb_gpu_check(step->pass->name) && timed) report_time(frame, step, existing, now_in_milliseconds() - start);
}

bool gb_frame_run(gb_frame *frame, gb_buffers needed) {
    gb_plan plan = {0};
    gb_buffers existing = 0;
    list_steps(frame, &plan);
    choose_steps(frame, &plan, needed);
    for (size_t i = 0; i < plan.count && !gb_failed(); i++) {
        if (!plan.steps[i].runs) continue;
        run_step(frame, &plan.steps[i], existing);
        existing |= plan.steps[i].access.writes & plan.steps[i].wanted;
    }
    free(plan.steps);
    gb_frame_activate(frame);
    return !gb_failed();
}
