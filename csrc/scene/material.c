#include "scene/material.h"

#include "base/map.h"

#include <string.h>

static bool settle(gb_object *object) {
    gb_material *material = (gb_material *)object;
    uint64_t hash = 0;
    for (int i = 0; i < GB_HOOK_COUNT; i++)
        if (material->hooks[i]) hash = gb_hash(hash + (uint64_t)i, material->hooks[i]->hash);
    // New code may be assigned before the uniforms that go with it, so that mismatch waits for the render.
    bool code_changed = material->hooks_hash && material->hooks_hash != hash;
    const char *stray = gb_stray_uniform(&material->uniforms, material->hooks, GB_HOOK_COUNT);
    if (stray && !code_changed && stray != material->stray_uniform) return gb_fail_stray_uniform(stray);
    const char *surface = gb_chars(material->hooks[GB_HOOK_SURFACE]);
    material->hooks_hash = hash;
    material->stray_uniform = stray;
    material->hook_sets_alpha = gb_glsl_mentions(surface, "alpha");
    material->hook_discards = gb_glsl_mentions(surface, "discard");
    return true;
}

#define TEXTURE_FIELD(field, SUFFIX, is_color)                                                                  \
    {#field, offsetof(gb_material, textures[GB_SLOT_##SUFFIX]), .type = GB_FIELD_OBJECT, GB_CHOICES("texture"), \
     .optional = true},
#define HOOK_FIELD(field, HOOK) \
    { #field, offsetof(gb_material, hooks[GB_HOOK_##HOOK]), .type = GB_FIELD_TEXT, .optional = true }

static const gb_field fields[] = {
    {GB_FIELD(gb_material, color, NUMBERS), .shape = "3", .initial = {0.8, 0.8, 0.8}, .max = 1},
    {GB_FIELD(gb_material, metallic, NUMBERS), .max = 1},
    {GB_FIELD(gb_material, roughness, NUMBERS), .initial = {0.5}, .max = 1},
    {GB_FIELD(gb_material, emission, NUMBERS), .shape = "3", .max = GB_HUGE},
    {GB_FIELD(gb_material, alpha, NUMBERS), .initial = {1}, .max = 1},
    {GB_FIELD(gb_material, specular, NUMBERS), .shape = "3", .optional = true, .initial = {NAN}, .max = 1},
    {GB_FIELD(gb_material, occlusion, NUMBERS), .initial = {1}, .max = 1},
    {GB_FIELD(gb_material, normal_scale, NUMBERS), .initial = {1}},
    {GB_FIELD(gb_material, occlusion_strength, NUMBERS), .initial = {1}, .max = 1},
    {GB_FIELD(gb_material, lightmap_intensity, NUMBERS), .initial = {1}, .max = GB_HUGE},
    {GB_FIELD(gb_material, ior, NUMBERS), .initial = {1.5}, .max = GB_HUGE},
    {GB_FIELD(gb_material, specular_factor, NUMBERS), .initial = {1}, .max = 1},
    {GB_FIELD(gb_material, specular_tint, NUMBERS), .shape = "3", .initial = {1, 1, 1}, .max = GB_HUGE},
    {GB_FIELD(gb_material, transmission, NUMBERS), .max = 1},
    {GB_FIELD(gb_material, alpha_mode, CHOICE), GB_CHOICES("auto", "opaque", "mask", "blend", "add")},
    {GB_FIELD(gb_material, alpha_cutoff, NUMBERS), .initial = {0.5}, .max = GB_HUGE},
    {GB_FIELD(gb_material, write_geometry, FLAG)},
    {GB_FIELD(gb_material, queue, INTEGER), .min = -10000, .max = 10000},
    {GB_FIELD(gb_material, unlit, FLAG)},
    {GB_FIELD(gb_material, double_sided, FLAG), .initial = {true}},
    {GB_FIELD(gb_material, forward, FLAG)},
    {GB_FIELD(gb_material, vertex_lit, FLAG)},
    {GB_FIELD(gb_material, displacement, NUMBERS), .optional = true, .initial = {NAN}, .max = GB_HUGE},
    {GB_FIELD(gb_material, uniforms, LIST), GB_CHOICES("uniform")},
    HOOK_FIELD(vertex, VERTEX),
    HOOK_FIELD(geometry, GEOMETRY),
    HOOK_FIELD(surface, SURFACE),
    HOOK_FIELD(lighting, LIGHTING),
    GB_MATERIAL_TEXTURES(TEXTURE_FIELD)};

const gb_class gb_material_class = {"material", sizeof(gb_material), GB_FIELDS(fields), .settle = settle};

gb_alpha_mode gb_material_alpha_mode(const gb_material *material) {
    if (material->alpha_mode != GB_ALPHA_AUTO) return (gb_alpha_mode)material->alpha_mode;
    if (material->alpha < 1) return GB_ALPHA_BLEND;
    const gb_texture *texture = material->textures[GB_SLOT_COLOR];
    return material->hook_sets_alpha || (texture && texture->image->has_cutouts) ? GB_ALPHA_MASK : GB_ALPHA_OPAQUE;
}

bool gb_material_is_transparent(const gb_material *material) {
    return material->transmission > 0 || gb_material_alpha_mode(material) >= GB_ALPHA_BLEND;
}

bool gb_material_is_plain_dielectric(const gb_material *material) {
    gb_vec3 tint = material->specular_tint;
    return material->metallic == 0 && isnan(material->specular.x) && material->ior == 1.5 &&
           material->specular_factor == 1 && tint.x == 1 && tint.y == 1 && tint.z == 1 &&
           !material->textures[GB_SLOT_SPECULAR_FACTOR] && !material->textures[GB_SLOT_SPECULAR_TINT];
}

bool gb_material_has_extras(const gb_material *material) {
    return material->unlit || gb_length(material->emission) > 0 || material->occlusion != 1 ||
           material->textures[GB_SLOT_OCCLUSION] || material->textures[GB_SLOT_LIGHTMAP] ||
           material->hooks[GB_HOOK_SURFACE];
}

// The colour is the first field. Objects start as zeros, so their padding matches.
bool gb_materials_match_but_for_color(const gb_material *a, const gb_material *b) {
    size_t start = offsetof(gb_material, color) + sizeof a->color;
    return a == b || !memcmp((const char *)a + start, (const char *)b + start, sizeof *a - start);
}
