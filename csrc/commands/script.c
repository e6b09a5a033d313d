// Turns a frame's command buffers into steps for its plan.
#include "base/error.h"
#include "base/memory.h"
#include "commands/order.h"
#include "frame/output/outputs.h"

static const gb_command_buffer *buffer_at(const gb_settings *settings, size_t index) {
    return (gb_command_buffer *)settings->commands.items[index];
}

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
        if (check_event(settings, (gb_event)buffer_at(settings, i)->event))
            total += buffer_at(settings, i)->commands.count;
    if (!total || !gb_check_user_buffer_count(settings)) return !gb_failed();
    script->orders = gb_allocate(total, sizeof *script->orders);
    int last_id = highest_id(frame->snapshot->scene);
    for (size_t i = 0; i < settings->commands.count; i++) {
        const gb_command_buffer *buffer = buffer_at(settings, i);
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

// A decal's box, or what is drawn into a texture, must not move the planes and shadows of the rest.
static bool takes_up_room(const gb_command *command) {
    return command->operation == GB_DRAW && command->node->geometry && command->node->geometry->primitive_count &&
           command->depth_test != GB_ALWAYS && (!command->targets.count || gb_find_output(command->targets.items[0]));
}

gb_box gb_commands_bounds(const gb_settings *settings) {
    gb_box bounds = GB_EMPTY_BOX;
    for (size_t i = 0; i < settings->commands.count; i++) {
        const gb_list *commands = &buffer_at(settings, i)->commands;
        for (size_t k = 0; k < commands->count; k++) {
            const gb_command *command = (gb_command *)commands->items[k];
            const gb_node *node = command->node;
            if (takes_up_room(command))
                bounds = gb_box_union(bounds, gb_make_item(node, node->geometry, &node->transform).bounds);
        }
    }
    return bounds;
}

static bool names_one_of(const char *name, gb_buffers buffers) {
    const gb_writable *how = gb_find_writable(name);
    return how && (GB_BIT(how->buffer) & buffers);
}

static bool may_write(const gb_command *command, gb_buffers buffers) {
    const gb_shader *shader = command->shader;
    bool writes = shader && shader->sets_depth && (buffers & GB_BIT(GB_DEPTH));
    for (int i = 0; i < command->targets.count; i++) writes |= names_one_of(command->targets.items[i], buffers);
    for (int i = 0; shader && i < shader->outputs.count; i++)
        writes |= names_one_of(shader->outputs.items[i].name, buffers);
    return writes;
}

static bool may_expose(const gb_command *command) {
    return (command->shader && command->operation == GB_DRAW) || may_write(command, GB_BIT(GB_DEPTH));
}

static bool touches_gbuffer(const gb_command *command) {
    return command->operation == GB_DRAW || command->stencil >= 0 || command->stencil_test ||
           command->depth_write > 0 || may_write(command, GB_GBUFFER);
}

static bool any_command(const gb_settings *settings, bool (*holds)(const gb_command *)) {
    for (size_t i = 0; i < settings->commands.count; i++) {
        const gb_list *commands = &buffer_at(settings, i)->commands;
        for (size_t k = 0; k < commands->count; k++)
            if (holds((gb_command *)commands->items[k])) return true;
    }
    return false;
}

bool gb_commands_may_expose(const gb_settings *settings) {
    return any_command(settings, may_expose);
}

bool gb_commands_touch_gbuffer(const gb_settings *settings) {
    return any_command(settings, touches_gbuffer);
}
