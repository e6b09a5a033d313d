#include "frame/draw/forward.h"

#include "frame/draw/draw_tiers.h"
#include "frame/light/shading.h"

gb_buffers gb_forward_reads(const gb_frame *frame, bool is_opaque) {
    gb_buffers tiles = frame->settings->pixel_lights < 0 ? GB_BIT(GB_FORWARD_TILES) : 0;
    return GB_ILLUMINATION | tiles | (is_opaque ? gb_screen_lighting(frame) : 0);
}

static bool ranks_lights(const gb_frame *frame, const gb_item *item) {
    return frame->settings->pixel_lights >= 0 || item->material->vertex_lit;
}

void gb_draw_lit(gb_frame *frame, gb_draw_pass pass, bool is_opaque, const gb_item *const *items, size_t count) {
    gb_text defines = {0};
    gb_write_shading_defines(frame, is_opaque, &defines);
    pass.purpose = GB_FOR_SHADING;
    pass.view = &frame->view;
    pass.defines[0] = frame->light_defines.chars;
    pass.defines[1] = defines.chars;
    for (size_t first = 0; first < count;) {
        size_t end = first;
        while (end < count && !ranks_lights(frame, items[end])) end++;
        if (end > first)
            gb_draw_items(frame, &pass, items + first, end - first);
        else
            gb_draw_tiers(frame, &pass, items[end++]);
        first = end;
    }
    gb_text_free(&defines);
}
