#include "frame/light/shading.h"

// Whether opaque surfaces take the main light's shadow from the `shadow` buffer instead of from its maps.
// Deferred lighting does the lookup itself, unless a command might edit the buffer.
static bool uses_screen_shadow(const gb_frame *frame) {
    return frame->snapshot->shadowed_count && (frame->traits.is_forward || frame->settings->commands.count);
}

gb_buffers gb_screen_lighting(const gb_frame *frame) {
    return (uses_screen_shadow(frame) ? GB_BIT(GB_SHADOW) : 0) |
           (frame->settings->ssao ? GB_BIT(GB_AMBIENT_OCCLUSION) : 0);
}

void gb_write_shading_defines(const gb_frame *frame, bool is_opaque, gb_text *defines) {
    gb_text_format(defines, "%s", gb_text_chars(&frame->indirect_defines));
    if (is_opaque && uses_screen_shadow(frame)) gb_text_format(defines, "#define GB_SCREEN_SHADOW\n");
    if (is_opaque && frame->settings->ssao) gb_text_format(defines, "#define GB_SCREEN_OCCLUSION\n");
}

const char *gb_tonemap_define(const gb_frame *frame) {
    static const char *const defines[] = {"", "#define GB_CURVE gb_neutral\n", "#define GB_CURVE gb_aces\n"};
    return defines[frame->settings->tonemap];
}
