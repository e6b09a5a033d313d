#include "scene/sdf.h"

#include "base/error.h"
#include "scene/uniform.h"

#include <string.h>

// Two such loops and one over the most lights stay within llvmpipe's 65,535 iterations.
enum { MAX_STEPS = 10000 };

static bool settle(gb_object *object) {
    gb_sdf *sdf = (gb_sdf *)object;
    const char *text = gb_chars(sdf->glsl);
    if (!gb_glsl_mentions(text, "sdf"))
        return gb_fail(GB_ERROR_VALUE, "glsl must define the field, as in "
                                       "\"float sdf(vec3 p) { return length(p) - 0.5; }\"");
    sdf->stray_uniform = gb_stray_uniform(&sdf->uniforms, &sdf->glsl, 1);
    sdf->may_loop = gb_glsl_mentions(text, "for") || gb_glsl_mentions(text, "while") || strstr(text, "include");
    gb_geometry *geometry = &sdf->geometry;
    geometry->bounds = (gb_box){gb_scale(sdf->size, -0.5), gb_scale(sdf->size, 0.5)};
    geometry->primitive_count = 1;
    geometry->is_unbounded = sdf->full_screen || !sdf->clip;
    geometry->ignores_scale = !sdf->stretch;
    geometry->casts_no_shadows = !sdf->shadows;
    return true;
}

gb_march gb_sdf_march(const gb_sdf *sdf, bool for_shadow) {
    gb_march march = sdf->march, shadow = sdf->shadow_march;
    if (!for_shadow) return march;
    return (gb_march){shadow.max_steps < 0 ? march.max_steps : shadow.max_steps,
                      isnan(shadow.hit_distance) ? march.hit_distance : shadow.hit_distance,
                      isnan(shadow.step_scale) ? march.step_scale : shadow.step_scale};
}

#define MARCH_FIELD(prefix, member, kind) \
    .name = #prefix #member, .offset = offsetof(gb_sdf, prefix##march.member), .type = GB_FIELD_##kind
#define LENGTH .min = 1 / GB_HUGE, .max = GB_HUGE
#define STEPS .min = 2, .max = MAX_STEPS
#define STEP_SCALE .min = 1e-3, .max = 2

static const gb_field fields[] = {
    {GB_FIELD(gb_sdf, glsl, TEXT)},
    {GB_FIELD(gb_sdf, uniforms, LIST), GB_CHOICES("uniform")},
    {GB_FIELD(gb_sdf, size, NUMBERS), .shape = "3", .initial = {1, 1, 1}, LENGTH},
    {GB_FIELD(gb_sdf, space, CHOICE), GB_CHOICES("object", "world")},
    {GB_FIELD(gb_sdf, stretch, FLAG), .initial = {1}},
    {GB_FIELD(gb_sdf, clip, FLAG), .initial = {1}},
    {GB_FIELD(gb_sdf, full_screen, FLAG)},
    {GB_FIELD(gb_sdf, shadows, FLAG), .initial = {1}},
    {GB_FIELD(gb_sdf, reuse_prepass, FLAG), .initial = {1}},
    {MARCH_FIELD(, max_steps, INTEGER), .initial = {256}, STEPS},
    {MARCH_FIELD(, hit_distance, NUMBERS), .initial = {NAN}, .optional = true, LENGTH},
    {MARCH_FIELD(, step_scale, NUMBERS), .initial = {1}, STEP_SCALE},
    {MARCH_FIELD(shadow_, max_steps, INTEGER), .initial = {-1}, .optional = true, STEPS},
    {MARCH_FIELD(shadow_, hit_distance, NUMBERS), .initial = {NAN}, .optional = true, LENGTH},
    {MARCH_FIELD(shadow_, step_scale, NUMBERS), .initial = {NAN}, .optional = true, STEP_SCALE},
    {GB_FIELD(gb_sdf, max_distance, NUMBERS), .initial = {NAN}, .optional = true, LENGTH},
    {GB_FIELD(gb_sdf, normal_distance, NUMBERS), .initial = {NAN}, .optional = true, LENGTH},
};

const gb_class gb_sdf_class = {"sdf", sizeof(gb_sdf), GB_FIELDS(fields), .settle = settle};
