// Ambient occlusion, found on a lattice and spread back over the pixels.
#include "frame/coverage.h"
#include "frame/filter/lattice.h"
#include "passes/passes.h"

enum { CELLS = 360 };
static const double AUTOMATIC_RADIUS = 0.15; // of the picture's height

static gb_access access(const gb_frame *frame, GB_NO_DATA) {
    gb_buffers made = GB_BIT(GB_AMBIENT_OCCLUSION);
    return frame->settings->ssao ? (gb_access){GB_GBUFFER, made, made} : (gb_access){0};
}

static void search_horizons(gb_frame *frame, const gb_lattice *lattice) {
    const gb_ssao *ssao = frame->settings->ssao;
    bool is_automatic = isnan(ssao->radius);
    double pixels = is_automatic ? AUTOMATIC_RADIUS * gb_picture_height(frame->settings, frame->view.optics.height) : 0;
    gb_text defines = {0};
    gb_text_format(&defines, "#define GB_SLICES %d\n#define GB_STEPS %d\n", ssao->slices, ssao->steps);
    gb_run_kernel(frame, &(gb_kernel){"passes/ssao_horizons.comp",
                                      {defines.chars},
                                      lattice->width,
                                      lattice->height,
                                      .bindings = {GB_LATTICE_BINDING(lattice),
                                                   {"gb_radius", .numbers = {is_automatic ? 0 : ssao->radius, pixels}},
                                                   {"gb_values", lattice->values},
                                                   {"gb_guides", lattice->guides}}});
    gb_text_free(&defines);
}

static void run(gb_frame *frame, GB_NO_DATA) {
    gb_lattice lattice = gb_make_lattice(frame, gb_lattice_stride(frame, CELLS));
    gb_lattice_borrow(&lattice, GB_R32F);
    search_horizons(frame, &lattice);
    gb_image *smooth = gb_lattice_smooth(frame, &lattice);
    gb_image *openness = gb_frame_image(frame, GB_AMBIENT_OCCLUSION, GB_R32F);
    const gb_kernel spread = {"passes/ssao.comp",
                              .bindings = {GB_LATTICE_BINDING(&lattice),
                                           {"gb_intensity", .numbers = {frame->settings->ssao->intensity}},
                                           {"gb_values", smooth},
                                           {"gb_guides", lattice.guides}}};
    gb_run_kernel_where_covered(frame, &spread, (gb_short_cuts){{openness}});
    gb_image_return(smooth);
    gb_lattice_return(&lattice);
}

const gb_pass gb_ssao_pass = {"ssao", GB_STAGE_LIGHTING, access, run};
