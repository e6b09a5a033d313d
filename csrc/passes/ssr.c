// Screen-space reflections. Smooth surfaces trace a ray from every pixel, and rough ones from a coarser lattice.
#include "base/memory.h"
#include "frame/coverage.h"
#include "frame/filter/lattice.h"
#include "frame/light/shading.h"
#include "passes/passes.h"

enum { TOP_LEVEL = 6, ROUGH_CELLS = 200, ROUGH_RAYS = 2, ROUGH_SMOOTHINGS = 2 };
// Up to the first roughness a surface is a perfect mirror. From the second on it is traced coarsely.
static const double MIRROR_ROUGHNESS = 0.06, COARSE_ROUGHNESS = 0.28;
static const double AUTOMATIC_THICKNESS = 3; // in cells

typedef struct {
    double least, greatest;
} roughness_range;

// The kinds of surface that a frame may hold.
typedef struct {
    bool smooth; // below COARSE_ROUGHNESS
    bool glossy; // smooth, but no mirror
    bool rough;
} finishes;

// What one frame's kernels share.
typedef struct {
    gb_frame *frame;
    gb_text constants;
    gb_lattice sharp, rough;
    gb_image *glossy; // the sharp lattice's values, smoothed
} reflections;

static gb_access access(const gb_frame *frame, GB_NO_DATA) {
    if (!frame->settings->ssr) return (gb_access){0};
    gb_buffers made = GB_BIT(GB_REFLECTION) | GB_BIT(GB_REFLECTION_HIT), reads = GB_GBUFFER;
    if (gb_wants(frame, GB_BIT(GB_REFLECTION) | GB_BIT(GB_HDR))) reads |= GB_BIT(GB_HDR);
    if (gb_wants(frame, GB_BIT(GB_HDR))) reads |= GB_BIT(GB_INDIRECT) | gb_screen_lighting(frame);
    return (gb_access){reads, made | GB_BIT(GB_HDR), made};
}

// Found from the materials, so that traces that no pixel needs are not dispatched.
static finishes possible_finishes(const gb_frame *frame) {
    const finishes any = {true, true, true};
    const double rounding = 1.0 / 255;
    if (frame->settings->commands.count || !frame->snapshot->item_count) return any;
    finishes found = {0};
    for (size_t i = 0; i < frame->snapshot->item_count; i++) {
        const gb_material *material = frame->snapshot->items[i].material;
        if (material->unlit || frame->snapshot->items[i].is_transparent) continue;
        if (material->hooks[GB_HOOK_SURFACE] || material->textures[GB_SLOT_METALLIC_ROUGHNESS] ||
            material->textures[GB_SLOT_SPECULAR])
            return any;
        bool is_smooth = material->roughness - rounding < COARSE_ROUGHNESS;
        found.smooth |= is_smooth;
        found.glossy |= is_smooth && material->roughness + rounding > MIRROR_ROUGHNESS;
        found.rough |= material->roughness + rounding >= COARSE_ROUGHNESS;
    }
    return found;
}

static int cells_on_level(int cells, int level) {
    return ((cells - 1) >> level) + 1;
}

// lib/depth_pyramid.glsl has the layout.
static int pyramid_side(int cells, bool is_longer) {
    return is_longer ? cells_on_level(cells, TOP_LEVEL) << TOP_LEVEL : cells + cells_on_level(cells, 1);
}

static gb_image *build_pyramid(const reflections *r, const gb_lattice *lattice) {
    double thickness = r->frame->settings->ssr->thickness;
    bool is_wide = lattice->width >= lattice->height;
    gb_image *pyramid = gb_image_borrow(
        (gb_image_desc){GB_RGBA32F, pyramid_side(lattice->width, is_wide), pyramid_side(lattice->height, !is_wide)});
    for (int level = 0; level <= TOP_LEVEL; level++)
        gb_run_kernel(r->frame, &(gb_kernel){"passes/ssr_pyramid.comp",
                                             {r->constants.chars, level ? NULL : "#define GB_FIRST_LEVEL"},
                                             cells_on_level(lattice->width, level),
                                             cells_on_level(lattice->height, level),
                                             .bindings = {
                                                 GB_LATTICE_BINDING(lattice),
                                                 {"gb_pyramid", pyramid},
                                                 {"gb_source_level", .numbers = {level - 1}},
                                                 {"gb_thickness", .numbers = {isnan(thickness) ? 0 : thickness,
                                                                              isnan(thickness) * AUTOMATIC_THICKNESS}},
                                             }});
    return pyramid;
}

static double or_unlimited(double limit) {
    return isnan(limit) ? GB_HUGE : limit;
}

static void trace(const reflections *r, const gb_lattice *lattice, const gb_image *pyramid, roughness_range range,
                  const char *defines, bool has_lobes) {
    const gb_ssr *ssr = r->frame->settings->ssr;
    const gb_optics *optics = &r->frame->view.optics;
    double edge = ssr->edge_fade * GB_MIN(optics->width, optics->height);
    const gb_kernel kernel = {"passes/ssr_trace.comp",
                              {r->constants.chars, defines, has_lobes ? "#define GB_LOBES" : NULL},
                              lattice->width,
                              lattice->height,
                              .bindings = {
                                  GB_LATTICE_BINDING(lattice),
                                  {"gb_pyramid", pyramid},
                                  {"gb_destination", lattice->values},
                                  {"gb_guides", lattice->guides},
                                  {"gb_roughness_range", .numbers = {range.least, range.greatest}},
                                  {"gb_limits", .numbers = {or_unlimited(ssr->max_distance),
                                                            or_unlimited(ssr->max_depth), ssr->max_roughness}},
                                  {"gb_fades", .numbers = {edge, ssr->facing_fade, ssr->intensity}},
                                  {"gb_steps", .numbers = {ssr->steps}},
                              }};
    if (lattice->stride == 1)
        gb_run_kernel_where_covered(r->frame, &kernel,
                                    (gb_short_cuts){{lattice->values, has_lobes ? lattice->guides : NULL}});
    else
        gb_run_kernel(r->frame, &kernel);
}

static void trace_hits(const reflections *r, const gb_image *pyramid) {
    gb_lattice pixels = gb_make_lattice(r->frame, 1);
    pixels.values = gb_frame_image(r->frame, GB_REFLECTION_HIT, GB_RG32F);
    trace(r, &pixels, pyramid, (roughness_range){-1, 2}, "#define GB_RAYS 1\n#define GB_WRITES_HITS", false);
}

static void trace_sharp(reflections *r, const gb_image *pyramid, bool has_lobes) {
    gb_lattice_borrow(&r->sharp, GB_RGBA32F);
    trace(r, &r->sharp, pyramid, (roughness_range){-1, COARSE_ROUGHNESS}, "#define GB_RAYS 1", has_lobes);
    if (has_lobes) r->glossy = gb_lattice_smooth(r->frame, &r->sharp);
}

static void trace_rough(reflections *r) {
    gb_image *pyramid = build_pyramid(r, &r->rough);
    gb_lattice_borrow(&r->rough, GB_RGBA32F);
    trace(r, &r->rough, pyramid, (roughness_range){COARSE_ROUGHNESS, 2}, "#define GB_RAYS GB_ROUGH_RAYS", true);
    gb_image_return(pyramid);
    for (int i = 0; i < ROUGH_SMOOTHINGS; i++) {
        gb_image *smooth = gb_lattice_smooth(r->frame, &r->rough);
        gb_image_return(r->rough.values);
        r->rough.values = smooth;
    }
}

// Makes `reflection`, or a new `hdr`.
static void resolve(const reflections *r, gb_buffer buffer) {
    gb_image *result = gb_frame_borrow(r->frame, GB_RGBA32F);
    gb_text defines = {0};
    if (buffer == GB_REFLECTION)
        gb_text_format(&defines, "#define GB_WRITES_REFLECTION\n");
    else
        gb_write_shading_defines(r->frame, true, &defines);
    if (r->sharp.values) gb_text_format(&defines, "#define GB_HAS_SHARP\n");
    if (r->glossy) gb_text_format(&defines, "#define GB_HAS_GLOSSY\n");
    if (r->rough.values) gb_text_format(&defines, "#define GB_HAS_ROUGH\n");
    gb_run_kernel(r->frame, &(gb_kernel){"passes/ssr.comp",
                                         {r->constants.chars, defines.chars},
                                         .bindings = {GB_LATTICE_BINDING(&r->rough),
                                                      {"gb_destination", result},
                                                      {"gb_sharp", r->sharp.values},
                                                      {"gb_glossy", r->glossy},
                                                      {"gb_values", r->rough.values},
                                                      {"gb_guides", r->rough.guides}}});
    gb_frame_replace(r->frame, buffer, result);
    gb_text_free(&defines);
}

static void run(gb_frame *frame, GB_NO_DATA) {
    reflections r = {frame, .sharp = gb_make_lattice(frame, 1),
                     .rough = gb_make_lattice(frame, gb_lattice_stride(frame, ROUGH_CELLS))};
    gb_text_format(&r.constants,
                   "#define GB_TOP_LEVEL %d\n#define GB_ROUGH_RAYS %d\n"
                   "#define GB_MIRROR_ROUGHNESS %de-3\n#define GB_COARSE_ROUGHNESS %de-3\n",
                   TOP_LEVEL, ROUGH_RAYS, (int)lround(MIRROR_ROUGHNESS * 1e3), (int)lround(COARSE_ROUGHNESS * 1e3));
    finishes present = possible_finishes(frame);
    bool wants_light = gb_wants(frame, GB_BIT(GB_REFLECTION) | GB_BIT(GB_HDR));
    bool wants_hits = gb_wants(frame, GB_BIT(GB_REFLECTION_HIT));
    bool has_sharp = wants_light && present.smooth;

    gb_image *pyramid = has_sharp || wants_hits ? build_pyramid(&r, &r.sharp) : NULL;
    if (wants_hits) trace_hits(&r, pyramid);
    if (has_sharp) trace_sharp(&r, pyramid, present.glossy);
    gb_image_return(pyramid);
    if (wants_light && present.rough) trace_rough(&r);
    if (gb_wants(frame, GB_BIT(GB_REFLECTION))) resolve(&r, GB_REFLECTION);
    if (gb_wants(frame, GB_BIT(GB_HDR))) resolve(&r, GB_HDR);

    gb_lattice_return(&r.sharp);
    gb_lattice_return(&r.rough);
    gb_image_return(r.glossy);
    gb_text_free(&r.constants);
}

const gb_pass gb_ssr_pass = {"ssr", GB_STAGE_REFLECTIONS, access, run};
