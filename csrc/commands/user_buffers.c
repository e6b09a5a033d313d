// The textures that commands make. The first command to write one, in the order in which they run, gives it its size.
#include "base/error.h"
#include "base/memory.h"
#include "commands/order.h"
#include "frame/output/outputs.h"

#include <string.h>

enum { ROOM = GB_BUFFER_COUNT - GB_FIRST_USER_BUFFER };

typedef struct {
    const char *name;
    double scale;
    bool mipmaps;
} texture;

typedef struct {
    texture items[ROOM + 1]; // the spare one shows that there are too many
    int count;
} textures;

static const texture *find(const textures *known, const char *name) {
    for (int i = 0; i < known->count; i++)
        if (!strcmp(known->items[i].name, name)) return &known->items[i];
    return NULL;
}

static void add_targets(textures *known, const gb_command *command) {
    for (int i = 0; command->operation != GB_EDIT && i < command->targets.count && known->count <= ROOM; i++) {
        const char *name = command->targets.items[i];
        if (find(known, name) || gb_find_output(name)) continue;
        const texture *blurred = command->operation == GB_BLUR ? find(known, command->sources.items[0]) : NULL;
        known->items[known->count++] = (texture){name, blurred ? blurred->scale : command->scale, command->mipmaps};
    }
}

// It stops once it has the one called `wanted`, which may be NULL, or more than `last`.
static void list_textures(const gb_settings *settings, const char *wanted, int last, textures *known) {
    known->count = 0;
    for (int event = 0; event < GB_EVENT_COUNT; event++) {
        for (size_t i = 0; i < settings->commands.count; i++) {
            const gb_command_buffer *buffer = gb_command_buffer_at(settings, i);
            for (size_t k = 0; buffer->event == event && k < buffer->commands.count; k++) {
                add_targets(known, (gb_command *)buffer->commands.items[k]);
                if (known->count > last || (wanted && find(known, wanted))) return;
            }
        }
    }
}

static texture texture_at(const gb_settings *settings, gb_buffer buffer) {
    textures known;
    int index = (int)buffer - GB_FIRST_USER_BUFFER;
    list_textures(settings, NULL, index, &known);
    return index >= 0 && index < GB_MIN(known.count, ROOM) ? known.items[index] : (texture){0};
}

bool gb_check_user_buffer_count(const gb_settings *settings) {
    textures known;
    list_textures(settings, NULL, ROOM, &known);
    return known.count <= ROOM ||
           gb_fail(GB_ERROR_VALUE, "a frame's commands may make %d textures; use some names again", ROOM);
}

gb_buffer gb_find_user_buffer(const gb_settings *settings, const char *name) {
    textures known;
    list_textures(settings, name, ROOM, &known);
    const texture *found = find(&known, name);
    return found ? (gb_buffer)(GB_FIRST_USER_BUFFER + (found - known.items)) : GB_BUFFER_COUNT;
}

const char *gb_user_buffer_name(const gb_settings *settings, gb_buffer buffer) {
    return texture_at(settings, buffer).name;
}

static int scaled(int side, double scale) {
    return (int)fmax(round(side * scale), 1);
}

gb_image_desc gb_user_buffer_desc(const gb_settings *settings, gb_buffer buffer, const gb_optics *optics) {
    texture made = texture_at(settings, buffer);
    return (gb_image_desc){GB_RGBA32F, scaled(optics->width, made.scale), scaled(optics->height, made.scale),
                           .levels = made.mipmaps ? GB_ALL_LEVELS : 1};
}

gb_array gb_user_buffer_layout(const gb_settings *settings, gb_buffer buffer, const gb_optics *optics) {
    gb_image_desc desc = gb_user_buffer_desc(settings, buffer, optics);
    return (gb_array){GB_FLOAT32, 3, {(size_t)desc.height, (size_t)desc.width, 4}};
}
