#include "frame/commands.h"

void gb_plan_commands(const gb_frame *frame, gb_plan *plan, gb_stage stage, bool after) {
    (void)frame, (void)plan, (void)stage, (void)after;
}

gb_buffer gb_find_user_buffer(const gb_settings *settings, const char *name) {
    (void)settings, (void)name;
    return GB_BUFFER_COUNT;
}

const char *gb_user_buffer_name(const gb_settings *settings, gb_buffer buffer) {
    (void)settings, (void)buffer;
    return NULL;
}

gb_array gb_user_buffer_layout(const gb_settings *settings, gb_buffer buffer, const gb_optics *optics) {
    (void)settings, (void)buffer, (void)optics;
    return (gb_array){0};
}
