// Copies the opaque scene, with mips, for transmissive surfaces to look through.
#include "passes/passes.h"

static gb_access access(const gb_frame *frame, GB_NO_DATA) {
    if (!frame->traits.has_transmission) return (gb_access){0};
    return (gb_access){GB_BIT(GB_HDR), GB_BIT(GB_GRAB), GB_BIT(GB_GRAB)};
}

static void run(gb_frame *frame, GB_NO_DATA) {
    const gb_image *hdr = frame->images[GB_HDR];
    gb_image_desc desc = hdr->desc;
    desc.levels = GB_ALL_LEVELS;
    gb_image *grab = gb_frame_replace(frame, GB_GRAB, gb_image_borrow(desc));
    gb_image_copy(hdr, 0, grab, 0);
    gb_image_mipmap(grab);
    gb_frame_publish(frame, (gb_binding){"gb_behind", grab, {.linear = true, .mipmaps = true}});
}

const gb_pass gb_grab_pass = {"grab", GB_STAGE_TRANSPARENT, access, run};
