// What a frame must know of its commands before it is planned: the room that they take, and what they may change.
#include "commands/order.h"
#include "frame/output/outputs.h"

// A decal's box, or what is drawn into a texture, must not move the planes and shadows of the rest.
static bool takes_up_room(const gb_command *command) {
    return command->operation == GB_DRAW && command->node->geometry && command->node->geometry->primitive_count &&
           command->depth_test != GB_ALWAYS && (!command->targets.count || gb_find_output(command->targets.items[0]));
}

gb_box gb_commands_bounds(const gb_settings *settings) {
    gb_box bounds = GB_EMPTY_BOX;
    for (size_t i = 0; i < settings->commands.count; i++) {
        const gb_list *commands = &gb_command_buffer_at(settings, i)->commands;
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
        const gb_list *commands = &gb_command_buffer_at(settings, i)->commands;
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
