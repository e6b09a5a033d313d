#include "frame/plan.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/memory.h"
#include "frame/commands.h"
#include "frame/named_textures.h"
#include "gpu/gpu.h"
#include "passes/passes.h"

#define PASS_ADDRESS(name) &gb_##name##_pass,
static const gb_pass *const passes[] = {GB_PASSES(PASS_ADDRESS)};

typedef struct gb_plan {
    gb_script script;
    gb_step *steps;
    size_t count, capacity, next;
    gb_buffers writable, existing; // by any step, and after those that have run
    bool has_pass[GB_COUNT(passes)];
} plan;

static void add_step(plan *p, gb_step step) {
    if (gb_reserve(&p->steps, &p->capacity, p->count + 1, sizeof *p->steps)) p->steps[p->count++] = step;
}

static void add_pass(plan *p, size_t index) {
    if (!p->has_pass[index]) add_step(p, (gb_step){passes[index]});
    p->has_pass[index] = true;
}

// What lighting prepares for itself comes forward to the first command that needs it.
static void add_preparations(gb_frame *frame, plan *p, gb_buffers needed) {
    bool comes_forward[GB_COUNT(passes)] = {0};
    frame->wanted = ~(gb_buffers)0;
    needed &= ~(GB_GBUFFER | GB_BIT(GB_HDR));
    for (size_t i = GB_COUNT(passes); i-- > 0;) {
        if (passes[i]->stage != GB_STAGE_LIGHTING || p->has_pass[i]) continue;
        gb_access access = passes[i]->access(frame, NULL);
        comes_forward[i] = access.writes & needed;
        if (comes_forward[i]) needed |= access.reads;
    }
    for (size_t i = 0; i < GB_COUNT(passes); i++)
        if (comes_forward[i]) add_pass(p, i);
}

static void add_commands(gb_frame *frame, plan *p, gb_stage stage, bool after) {
    size_t cursor = 0;
    for (gb_step step; (step = gb_next_command(&p->script, stage, after, &cursor)).pass; add_step(p, step))
        if (stage > GB_STAGE_GBUFFER || after) add_preparations(frame, p, step.access.reads);
}

static void list_steps(gb_frame *frame, plan *p) {
    for (gb_stage stage = 0; stage < GB_FRAME_STAGES; stage++) {
        add_commands(frame, p, stage, false);
        for (size_t i = 0; i < GB_COUNT(passes); i++)
            if (passes[i]->stage == stage) add_pass(p, i);
        add_commands(frame, p, stage, true);
    }
}

// Returns every buffer that some step could write.
static gb_buffers choose_steps(gb_frame *frame, plan *p, gb_buffers needed) {
    gb_buffers writable = 0;
    for (size_t i = p->count; i-- > 0;) {
        gb_step *step = &p->steps[i];
        frame->wanted = step->wanted = needed;
        step->access = step->pass->access(frame, step->data);
        step->runs = step->access.always || (step->access.writes & needed);
        // Whatever draws into the depth buffer tests against what earlier steps left there.
        gb_buffers tested = step->access.writes & GB_BIT(GB_DEPTH);
        if (step->runs) needed = ((needed | tested) & ~step->access.creates) | step->access.reads;
        writable |= step->access.writes;
    }
    return writable;
}

static double now_in_milliseconds(void) {
    gb_gpu_finish();
    return gb_milliseconds();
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

// What users' GLSL cannot sample in a step. A command makes what it writes. The passes that come before shading see no
// outputs, so that it makes no difference whether there was a prepass, and no shadow depends on the picture.
static gb_buffers hidden_from(const gb_step *step, gb_buffers pending) {
    if (!step->data) return pending | (step->pass->stage <= GB_STAGE_LIGHTING ? GB_BUILT_IN : 0);
    return pending & ~(GB_GBUFFER | GB_LABELS | (step->access.writes & ~GB_BUILT_IN));
}

static gb_buffers made_by(const gb_step *step) {
    return (step->access.writes | step->access.creates) & step->wanted;
}

static void run_step(gb_frame *frame, const gb_step *step, gb_buffers writable, gb_buffers existing) {
    const gb_host *host = frame->host;
    bool timed = frame->settings->profile && host && host->timed;
    double start = timed ? now_in_milliseconds() : 0;
    frame->wanted = step->wanted;
    gb_frame_activate(frame);
    gb_open_named_textures(frame, hidden_from(step, writable & ~existing), step->access.writes);
    if (!gb_failed()) step->pass->run(frame, step->data);
    gb_forget_named_textures(frame);
    if (gb_gpu_check(step->pass->name) && timed) report_time(frame, step, existing, now_in_milliseconds() - start);
    if (!frame->settings->capture || !host || !host->visit || gb_failed()) return;
    gb_frame_activate(frame);
    gb_open_named_textures(frame, writable & ~(existing | made_by(step)), 0);
    gb_capture_step(frame, step->pass->name, made_by(step));
}

bool gb_frame_plan(gb_frame *frame, gb_buffers needed) {
    plan *p = frame->plan = gb_allocate(1, sizeof *p);
    if (p && gb_read_script(frame, &p->script)) list_steps(frame, p);
    if (p) p->writable = choose_steps(frame, p, needed);
    return !gb_failed();
}

bool gb_frame_run_through(gb_frame *frame, gb_stage last) {
    for (plan *p = frame->plan; !gb_failed() && p->next < p->count; p->next++) {
        const gb_step *step = &p->steps[p->next];
        if (!step->data && step->pass->stage > last) break;
        if (!step->runs) continue;
        run_step(frame, step, p->writable, p->existing);
        p->existing |= made_by(step);
    }
    gb_frame_activate(frame);
    return !gb_failed();
}

bool gb_frame_run(gb_frame *frame, gb_buffers needed) {
    return gb_frame_plan(frame, needed) && gb_frame_run_through(frame, GB_STAGE_DISPLAY);
}

void gb_plan_free(plan *p) {
    if (!p) return;
    free(p->steps);
    free(p->script.orders);
    free(p);
}
