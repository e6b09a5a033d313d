// Resolves the main light's shadow in screen space, from depth alone. The main light is the first with shadows.
#include "frame/coverage.h"
#include "frame/light/shadow_fit.h"
#include "passes/passes.h"

static gb_access access(const gb_frame *frame, GB_NO_DATA) {
    gb_buffers reads = GB_BIT(GB_DEPTH) | GB_BIT(GB_SHADOW_MAPS) | (frame->traits.has_unshadowed ? GB_SURFACE : 0);
    return (gb_access){frame->snapshot->shadowed_count ? reads : 0, GB_BIT(GB_SHADOW), GB_BIT(GB_SHADOW)};
}

static void run(gb_frame *frame, GB_NO_DATA) {
    gb_image *shadow = gb_frame_image(frame, GB_SHADOW, GB_R32F);
    if (!frame->snapshot->shadowed_count) {
        gb_image_fill(shadow, (gb_region){0}, &(float){1});
        return;
    }
    gb_text defines = {0};
    gb_text_format(&defines, "#define GB_SHADOW_COUNT 1\n#define GB_LOOKUP %s\n%s", gb_shadow_function(frame->lights),
                   frame->traits.has_unshadowed ? "#define GB_SOME_UNSHADOWED" : "");
    gb_run_kernel_where_covered(frame, &(gb_kernel){"passes/shadow.comp", {defines.chars}},
                                (gb_short_cuts){{shadow}, .looks_up_shadow = true});
    gb_text_free(&defines);
}

const gb_pass gb_shadow_pass = {"shadow", GB_STAGE_LIGHTING, access, run};
