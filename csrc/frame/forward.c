#include "frame/forward.h"

#include "frame/shading.h"

gb_buffers gb_forward_reads(const gb_frame *frame, bool is_opaque) {
    return GB_ILLUMINATION | GB_BIT(GB_FORWARD_TILES) | (is_opaque ? gb_screen_lighting(frame) : 0);
}

void gb_draw_lit(gb_frame *frame, gb_draw_pass pass, bool is_opaque, const gb_item *const *items, size_t count) {
    gb_text defines = {0};
    gb_write_shading_defines(frame, is_opaque, &defines);
    pass.purpose = GB_FOR_SHADING;
    pass.view = &frame->view;
    pass.defines[0] = frame->light_defines.chars;
    pass.defines[1] = defines.chars;
    gb_draw_items(frame, &pass, items, count);
    gb_text_free(&defines);
}
