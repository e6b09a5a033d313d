#include "frame/draw/targets.h"

#include "base/error.h"
#include "base/memory.h"
#include "frame/commands.h"

gb_image *gb_depth_target(gb_frame *frame, bool *is_new) {
    *is_new = !frame->images[GB_DEPTH];
    return gb_frame_image(frame, GB_DEPTH, frame->traits.is_packed ? GB_DEPTH32F : GB_DEPTH32F_STENCIL8);
}

static gb_format format_of(const gb_frame *frame, gb_buffer buffer) {
    static const gb_format unity[] = {GB_SRGB8_ALPHA8, GB_SRGB8_ALPHA8, GB_RGB10_A2, GB_RGBA16F};
    if (buffer == GB_OBJECT_ID) return GB_R32I;
    if (buffer == GB_PRIMITIVE) return GB_RGBA32UI;
    if (GB_BIT(buffer) & GB_PACKED_SURFACE && frame->traits.is_packed) return GB_RG32UI;
    if (buffer > GB_RT3 || frame->settings->gbuffer_format == GB_FORMAT_PRECISE) return GB_RGBA32F;
    return buffer == GB_RT3 && frame->settings->gbuffer_format == GB_FORMAT_UNITY_LDR ? GB_RGB10_A2
                                                                                      : unity[buffer - GB_RT0];
}

static gb_buffers attached_buffers(const gb_frame *frame) {
    const gb_traits *traits = &frame->traits;
    gb_buffers surface = !traits->is_packed ? GB_SURFACE & ~GB_BIT(GB_STENCIL)
                                            : GB_PACKED_SURFACE | (traits->has_extras ? GB_BIT(GB_RT3) : 0);
    return (gb_wants(frame, GB_SURFACE) ? surface : 0) | (frame->wanted & GB_LABELS);
}

// Depth says which pixels are empty, so most buffers need no clearing. A command, though, may write depth alone.
static void clear_new(const gb_frame *frame, const gb_targets *targets, int location, gb_buffer buffer) {
    bool is_ldr_emission = buffer == GB_RT3 && frame->settings->gbuffer_format == GB_FORMAT_UNITY_LDR;
    if (buffer != GB_OBJECT_ID && !gb_commands_may_expose(frame->settings)) return;
    if (buffer == GB_PRIMITIVE)
        gb_clear_color(targets, location, (int[]){-1, -1, 0, 0});
    else
        gb_clear_color(targets, location, is_ldr_emission ? (float[]){1, 1, 1, 1} : NULL);
}

gb_draw_pass gb_begin_gbuffer(gb_frame *frame, gb_text *defines) {
    gb_buffers attached = attached_buffers(frame), fresh[GB_MAX_TARGETS];
    bool depth_is_new;
    gb_targets targets = {.depth = gb_depth_target(frame, &depth_is_new)};
    int count = 0;
    for (gb_buffer buffer = GB_RT0; buffer <= GB_FACE; buffer++) {
        if (!(attached & GB_BIT(buffer))) continue;
        gb_text_format(defines, "#define GB_LOCATION_%s %d\n", gb_buffer_name(frame->settings, buffer), count);
        fresh[count] = frame->images[buffer] ? GB_BUFFER_COUNT : buffer;
        targets.colors[count++] = gb_frame_image(frame, buffer, format_of(frame, buffer));
    }
    gb_draw_into(&targets);
    if (depth_is_new) gb_clear_depth(&targets);
    for (int i = 0; i < count; i++)
        if (fresh[i] != GB_BUFFER_COUNT) clear_new(frame, &targets, i, (gb_buffer)fresh[i]);
    return (gb_draw_pass){attached ? GB_FOR_GBUFFER : GB_FOR_DEPTH,
                          &frame->view,
                          attached,
                          {defines->chars},
                          .state = {.depth_test = GB_GREATER_EQUAL, .depth_write = true}};
}
