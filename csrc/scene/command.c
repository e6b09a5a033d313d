#include "scene/command.h"

#include "base/error.h"
#include "base/memory.h"

#include <string.h>

enum { MAX_COMMANDS = 10000, MAX_SCALE = 16 };

static bool split(const char *text, gb_names *names) {
    *names = (gb_names){0};
    for (size_t length; text && *text; text += length + (text[length] == ' ')) {
        length = strcspn(text, " ");
        if (names->count == GB_MAX_PORTS || length >= GB_MAX_PORT_NAME)
            return gb_fail(GB_ERROR_VALUE, "a command takes at most %d names of at most %d characters", GB_MAX_PORTS,
                           GB_MAX_PORT_NAME - 1);
        memcpy(names->items[names->count++], text, length);
    }
    return true;
}

static bool settle_command(gb_object *object) {
    gb_command *command = (gb_command *)object;
    gb_names sources, targets;
    if (!split(gb_chars(command->source_text), &sources) || !split(gb_chars(command->target_text), &targets))
        return false;
    if (command->scale <= 0) return gb_fail(GB_ERROR_VALUE, "scale must be more than 0");
    if (command->operation == GB_DRAW && !(command->node && command->node->geometry))
        return gb_fail(GB_ERROR_VALUE, "a draw needs a geometry");
    bool copies = command->operation == GB_BLUR || (command->operation == GB_BLIT && !command->shader);
    if (copies && (sources.count != 1 || targets.count != 1))
        return gb_fail(GB_ERROR_VALUE, "without a shader, a blit or blur takes one source and one destination");
    if (command->stencil < 0 && (command->stencil_test || command->stencil_write_mask > 0))
        return gb_fail(GB_ERROR_VALUE, "stencil_test and stencil_write_mask need a value; add one such as stencil=128");
    command->sources = sources;
    command->targets = targets;
    return true;
}

#define AUTOMATIC .optional = true, .initial = {-1}

static const gb_field command_fields[] = {
    {GB_FIELD(gb_command, operation, CHOICE), GB_CHOICES("draw", "blit", "blur", "edit")},
    {"sources", offsetof(gb_command, source_text), .type = GB_FIELD_TEXT, .optional = true},
    {"targets", offsetof(gb_command, target_text), .type = GB_FIELD_TEXT, .optional = true},
    {GB_FIELD(gb_command, node, OBJECT), GB_CHOICES("node"), .optional = true},
    {GB_FIELD(gb_command, shader, OBJECT), GB_CHOICES("shader"), .optional = true},
    {GB_FIELD(gb_command, id, INTEGER), AUTOMATIC, .min = 1, .max = INT32_MAX},
    {GB_FIELD(gb_command, scale, NUMBERS), .initial = {1}, .max = MAX_SCALE},
    {GB_FIELD(gb_command, sigma, NUMBERS), .max = GB_HUGE},
    {GB_FIELD(gb_command, method, CHOICE), GB_CHOICES(GB_BLUR_METHOD_NAMES)},
    {GB_FIELD(gb_command, mipmaps, FLAG)},
    {GB_FIELD(gb_command, own_depth, FLAG)},
    {GB_FIELD(gb_command, depth_test, CHOICE),
     GB_CHOICES("always", "never", "farther", "equal", "farther_or_equal", "nearer", "not_equal", "nearer_or_equal")},
    {GB_FIELD(gb_command, stencil_test, CHOICE),
     GB_CHOICES("always", "never", "less", "equal", "less_or_equal", "greater", "not_equal", "greater_or_equal")},
    {GB_FIELD(gb_command, cull, CHOICE), GB_CHOICES("", "back", "front"), .optional = true},
    {GB_FIELD(gb_command, blend, CHOICE), GB_CHOICES("", "premultiplied", "alpha", "add", "multiply"),
     .optional = true},
    {GB_FIELD(gb_command, depth_write, INTEGER), AUTOMATIC, .max = 1},
    {GB_FIELD(gb_command, stencil, INTEGER), AUTOMATIC, .max = UINT8_MAX},
    {GB_FIELD(gb_command, stencil_write_mask, INTEGER), AUTOMATIC, .max = UINT8_MAX},
    {GB_FIELD(gb_command, stencil_read_mask, INTEGER), .initial = {UINT8_MAX}, .max = UINT8_MAX},
};

const gb_class gb_command_class = {"command", sizeof(gb_command), GB_FIELDS(command_fields), .settle = settle_command};

#define EVENT_NAMES(stage) "before_" #stage, "after_" #stage,
const char *const gb_event_names[] = {GB_EVENT_STAGES(EVENT_NAMES) NULL};

static const gb_field buffer_fields[] = {
    {GB_FIELD(gb_command_buffer, event, CHOICE), .choices = gb_event_names},
    {GB_FIELD(gb_command_buffer, commands, LIST), GB_CHOICES("command"), .max = MAX_COMMANDS},
};

const gb_class gb_command_buffer_class = {"command_buffer", sizeof(gb_command_buffer), GB_FIELDS(buffer_fields)};
