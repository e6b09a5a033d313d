// Turns a frame's command buffers into steps for its plan.
#include "base/error.h"
#include "base/memory.h"
#include "commands/order.h"

static bool check_event(const gb_settings *settings, gb_event event) {
    if (settings->pipeline == GB_DEFERRED || event >= GB_BEFORE_opaque) return true;
    return gb_fail(GB_ERROR_VALUE,
                   "the forward pipeline has no event '%s'; use one from before_opaque on, or pipeline=\"deferred\"",
                   gb_event_names[event]);
}

static int highest_id(const gb_scene *scene) {
    int highest = 0;
    for (size_t i = 0; i < scene->nodes.count; i++) highest = GB_MAX(highest, ((gb_node *)scene->nodes.items[i])->id);
    return highest;
}

static gb_access access(const gb_frame *frame, const void *data) {
    (void)frame;
    return ((const gb_order *)data)->access;
}

bool gb_read_script(const gb_frame *frame, gb_script *script) {
    const gb_settings *settings = frame->settings;
    size_t total = 0;
    for (size_t i = 0; i < settings->commands.count; i++)
        if (check_event(settings, (gb_event)gb_command_buffer_at(settings, i)->event))
            total += gb_command_buffer_at(settings, i)->commands.count;
    if (!total || !gb_check_user_buffer_count(settings)) return !gb_failed();
    script->orders = gb_allocate(total, sizeof *script->orders);
    int last_id = highest_id(frame->snapshot->scene);
    for (size_t i = 0; i < settings->commands.count; i++) {
        const gb_command_buffer *buffer = gb_command_buffer_at(settings, i);
        for (size_t k = 0; k < buffer->commands.count && !gb_failed(); k++) {
            const gb_command *command = (gb_command *)buffer->commands.items[k];
            if (command->operation == GB_DRAW && command->id < 0 && last_id < INT32_MAX) last_id++;
            gb_order *order = &script->orders[script->count];
            *order = (gb_order){.pass.access = access,
                                .command = command,
                                .event = (gb_event)buffer->event,
                                .token = (int)script->count++,
                                .object_id = command->id < 0 ? last_id : command->id};
            gb_resolve_order(frame, order);
        }
    }
    return !gb_failed();
}

gb_step gb_next_command(const gb_script *script, gb_stage stage, bool after, size_t *cursor) {
    int event = 2 * ((int)stage - GB_STAGE_GBUFFER) + after;
    while (*cursor < script->count) {
        const gb_order *order = &script->orders[(*cursor)++];
        if ((int)order->event == event) return (gb_step){&order->pass, order, order->access};
    }
    return (gb_step){0};
}
