// What a surface is made of.
#pragma once

#include "math/linear.h"
#include "scene/uniform.h"

// Field name, GLSL suffix, and whether its RGB is a colour.
#define GB_MATERIAL_TEXTURES(X)                              \
    X(color_texture, COLOR, true)                            \
    X(metallic_roughness_texture, METALLIC_ROUGHNESS, false) \
    X(normal_texture, NORMAL, false)                         \
    X(occlusion_texture, OCCLUSION, false)                   \
    X(emission_texture, EMISSION, true)                      \
    X(specular_texture, SPECULAR, true)                      \
    X(specular_factor_texture, SPECULAR_FACTOR, false)       \
    X(specular_tint_texture, SPECULAR_TINT, true)            \
    X(transmission_texture, TRANSMISSION, false)             \
    X(lightmap_texture, LIGHTMAP, true)

#define GB_TEXTURE_SLOT(field, SUFFIX, is_color) GB_SLOT_##SUFFIX,
typedef enum { GB_MATERIAL_TEXTURES(GB_TEXTURE_SLOT) GB_SLOT_COUNT } gb_texture_slot;

typedef enum { GB_HOOK_VERTEX, GB_HOOK_GEOMETRY, GB_HOOK_SURFACE, GB_HOOK_LIGHTING, GB_HOOK_COUNT } gb_hook;
typedef enum { GB_ALPHA_AUTO, GB_ALPHA_OPAQUE, GB_ALPHA_MASK, GB_ALPHA_BLEND, GB_ALPHA_ADD } gb_alpha_mode;

typedef struct {
    gb_object base;
    gb_vec3 color, emission, specular, specular_tint; // specular.x is NaN in the metallic workflow
    double metallic, roughness, alpha, occlusion;
    double normal_scale, occlusion_strength, lightmap_intensity;
    double ior, specular_factor, transmission;
    double alpha_cutoff;
    double displacement; // how far hooks move a vertex at most, in world units; NaN if unknown
    int alpha_mode;      // gb_alpha_mode
    int queue;
    bool unlit, double_sided, forward, vertex_lit, write_geometry;
    gb_texture *textures[GB_SLOT_COUNT];
    gb_block *hooks[GB_HOOK_COUNT];
    gb_list uniforms;

    uint64_t hooks_hash; // 0 without hooks
    const char *stray_uniform;
    bool hook_sets_alpha, hook_discards;
} gb_material;

extern const gb_class gb_material_class;

// Never GB_ALPHA_AUTO.
gb_alpha_mode gb_material_alpha_mode(const gb_material *material);
// Whether it is drawn after the opaque scene, back to front.
bool gb_material_is_transparent(const gb_material *material);
// Whether it is no metal, and has the default F0 of 0.04 everywhere.
bool gb_material_is_plain_dielectric(const gb_material *material);
// Whether it may have emitted light or occlusion, which most surfaces need no storage for.
bool gb_material_has_extras(const gb_material *material);
// It may miss a match, as between two textures with one image.
bool gb_materials_match_but_for_color(const gb_material *a, const gb_material *b);

static inline bool gb_material_moves_vertices(const gb_material *material) {
    return material->hooks[GB_HOOK_VERTEX] || material->hooks[GB_HOOK_GEOMETRY];
}

// Whether deferred lighting cannot shade it.
static inline bool gb_material_is_forward(const gb_material *material) {
    return material->forward || material->vertex_lit || material->hooks[GB_HOOK_LIGHTING];
}
