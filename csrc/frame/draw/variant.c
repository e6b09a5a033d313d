#include "frame/draw/variant.h"

#include "frame/draw/flags.h"
#include "base/memory.h"
#include "frame/draw/material_inputs.h"
#include "frame/scope.h"

#include <string.h>

// clang-format off
#define FLAGS(X) \
    X(MATERIAL) X(UNLIT) X(UNSHADOWED) X(FORWARD_SHADED) X(MASKED) X(BLENDED) X(ADDITIVE) X(TRANSMISSIVE) \
    X(TINTED) X(INSTANCE_COLOR) X(SPECULAR_WORKFLOW) X(VERTEX_LIT) X(VERTEX_HOOK) X(GEOMETRY_HOOK) X(SURFACE_HOOK) \
    X(LIGHTING_HOOK) X(DEFAULT_OUTPUT_LAYOUT) X(USER_CODE) X(PLAIN_DIELECTRIC)
// clang-format on
GB_DECLARE_FLAGS(FLAGS);

static const gb_geometry_kind *kind_of(const gb_geometry *geometry) {
    static const gb_geometry_kind *const kinds[] = {&gb_mesh_kind, &gb_points_kind, &gb_lines_kind, &gb_spheres_kind,
                                                    &gb_sdf_kind};
    size_t i = 0;
    while (i + 1 < GB_COUNT(kinds) && kinds[i]->class != geometry->base.class) i++;
    return kinds[i];
}

// A shadow is all or nothing, so blended surfaces are cut out there.
static bool is_masked(const gb_draw_pass *pass, const gb_material *material) {
    gb_alpha_mode mode = gb_material_alpha_mode(material);
    return mode == GB_ALPHA_MASK || (mode == GB_ALPHA_BLEND && pass->purpose == GB_FOR_SHADOW);
}

bool gb_evaluates_material(const gb_draw_pass *pass, const gb_material *material) {
    return pass->purpose == GB_FOR_SHADING || (pass->outputs & GB_SURFACE) || material->hook_discards ||
           gb_material_alpha_mode(material) != GB_ALPHA_OPAQUE;
}

bool gb_is_lit_forward(const gb_frame *frame, const gb_item *item) {
    return frame->traits.is_forward || item->is_transparent || gb_material_is_forward(item->material);
}

int gb_stencil_of(const gb_frame *frame, const gb_item *item) {
    if (item->material->unlit) return 0;
    return (gb_is_lit_forward(frame, item) ? GB_STENCIL_FORWARD : GB_STENCIL_LIT) |
           (item->node->receive_shadows ? 0 : GB_STENCIL_UNSHADOWED);
}

bool gb_colors_by_instance(const gb_draw_pass *pass, const gb_item *item) {
    return item->geometry->base.class == gb_mesh_kind.class && !item->material->hooks_hash && !pass->user_stages;
}

static uint32_t material_flags(const gb_frame *frame, const gb_draw_pass *pass, const gb_item *item) {
    const gb_material *material = item->material;
    gb_alpha_mode mode = gb_material_alpha_mode(material);
    gb_vec3 tint = item->node->color;
    bool by_instance = gb_colors_by_instance(pass, item);
    bool shading = pass->purpose == GB_FOR_SHADING;
    return FLAG(MATERIAL, true) | FLAG(PLAIN_DIELECTRIC, gb_material_is_plain_dielectric(material)) |
           FLAG(UNLIT, material->unlit) | FLAG(UNSHADOWED, !item->node->receive_shadows) |
           FLAG(FORWARD_SHADED, gb_stencil_of(frame, item) & GB_STENCIL_FORWARD) |
           FLAG(MASKED, is_masked(pass, material)) | FLAG(BLENDED, mode == GB_ALPHA_BLEND) |
           FLAG(ADDITIVE, mode == GB_ALPHA_ADD) | FLAG(TRANSMISSIVE, shading && material->transmission > 0) |
           FLAG(TINTED, !by_instance && (tint.x != 1 || tint.y != 1 || tint.z != 1)) |
           FLAG(INSTANCE_COLOR, by_instance) | FLAG(SPECULAR_WORKFLOW, !isnan(material->specular.x)) |
           FLAG(VERTEX_LIT, shading && material->vertex_lit) | FLAG(SURFACE_HOOK, material->hooks[GB_HOOK_SURFACE]) |
           FLAG(LIGHTING_HOOK, shading && material->hooks[GB_HOOK_LIGHTING]);
}

gb_variant gb_variant_of(const gb_frame *frame, const gb_draw_pass *pass, const gb_item *item) {
    const gb_material *material = item->material;
    gb_variant variant = {kind_of(item->geometry)};
    variant.geometry = variant.kind->variant(frame, pass, item);
    if (gb_evaluates_material(pass, material)) {
        variant.flags = material_flags(frame, pass, item);
        variant.texture_flags = gb_texture_flags(material);
    }
    if (material->hooks_hash || variant.geometry.glsl) {
        const gb_block *geometry_hook = material->hooks[GB_HOOK_GEOMETRY];
        variant.flags |=
            FLAG(USER_CODE, true) | FLAG(VERTEX_HOOK, material->hooks[GB_HOOK_VERTEX]) |
            FLAG(GEOMETRY_HOOK, geometry_hook) |
            FLAG(DEFAULT_OUTPUT_LAYOUT, geometry_hook && !gb_glsl_mentions(gb_chars(geometry_hook), "max_vertices"));
        variant.user_hash =
            gb_hash(material->hooks_hash + gb_uniform_names_hash(&material->uniforms),
                    gb_content_hash(variant.geometry.glsl) + gb_uniform_names_hash(variant.geometry.uniforms));
    }
    return variant;
}

bool gb_variants_match(const gb_variant *a, const gb_variant *b) {
    return a->kind == b->kind && a->geometry.flags == b->geometry.flags && a->flags == b->flags &&
           a->texture_flags == b->texture_flags && a->user_hash == b->user_hash;
}

static void write_flags(uint32_t flags, const char *const *names, gb_text *defines) {
    for (int i = 0; i < 32; i++)
        if (flags >> i & 1) gb_text_format(defines, "#define %s\n", names[i]);
}

static gb_source hook(const gb_material *material, gb_hook which, bool used) {
    static const char *const labels[GB_HOOK_COUNT] = {"the vertex hook", "the geometry hook", "the surface hook",
                                                      "the lighting hook"};
    return (gb_source){.text = used ? gb_chars(material->hooks[which]) : NULL, .label = labels[which]};
}

static void use_stages(const gb_user_stages *user, const gb_variant *variant, gb_program_desc *desc) {
    bool has_vertex = user->vertex[0].text;
    const gb_source stages[GB_STAGE_COUNT][GB_MAX_PIECES] = {
        [GB_VERTEX_STAGE] = {{has_vertex ? "commands/shader.vert" : variant->kind->vertex_file},
                             user->vertex[0],
                             user->vertex[1]},
        [GB_GEOMETRY_STAGE] = {{user->geometry.text ? "commands/shader.geom" : NULL}, user->geometry},
        [GB_FRAGMENT_STAGE] = {{has_vertex ? NULL : variant->kind->fragment_file},
                               {.text = gb_chars(variant->geometry.glsl), .label = "the SDF"},
                               {"commands/shader.frag"},
                               user->fragment[0],
                               user->fragment[1]},
    };
    memcpy(desc->stages, stages, sizeof stages);
}

// Users' text comes last in each stage, so that its names and macros cannot reach ours.
const gb_program *gb_variant_program(const gb_frame *frame, const gb_draw_pass *pass, const gb_variant *variant,
                                     const gb_material *material) {
    static const char *const purposes[] = {"GB_FOR_DEPTH", "GB_FOR_SHADOW", "GB_FOR_GBUFFER", "GB_FOR_SHADING"};
    gb_text defines = {0};
    write_flags(1U << pass->purpose, purposes, &defines);
    write_flags(variant->flags, flag_names, &defines);
    write_flags(variant->geometry.flags, variant->kind->flag_names, &defines);
    gb_write_texture_defines(variant->texture_flags, &defines);
    bool has_geometry_stage = variant->flags & FLAG(GEOMETRY_HOOK, true);
    gb_program_desc desc = {
        .defines = {frame->defines.chars, pass->defines[0], pass->defines[1], defines.chars},
        .stages[GB_VERTEX_STAGE] = {{variant->kind->vertex_file}, hook(material, GB_HOOK_VERTEX, true)},
        .stages[GB_GEOMETRY_STAGE] = {{has_geometry_stage ? "geometry/mesh.geom" : NULL},
                                      hook(material, GB_HOOK_GEOMETRY, true)},
        .stages[GB_FRAGMENT_STAGE] = {{variant->kind->fragment_file},
                                      {"passes/surface.frag"},
                                      {.text = gb_chars(variant->geometry.glsl), .label = "the SDF"},
                                      hook(material, GB_HOOK_SURFACE, variant->flags & (FLAG(SURFACE_HOOK, true))),
                                      hook(material, GB_HOOK_LIGHTING, variant->flags & FLAG(LIGHTING_HOOK, true))},
        .uniform_set = variant->user_hash,
    };
    if (pass->user_stages) use_stages(pass->user_stages, variant, &desc);
    const gb_program *program = gb_program_get(&desc);
    gb_text_free(&defines);
    return program;
}
