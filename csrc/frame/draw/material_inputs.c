#include "frame/draw/material_inputs.h"

#include "frame/textures.h"

#include <string.h>

enum { PRESENT = 1, SECOND_UV = 2, TRANSFORMED = 4, BITS_PER_SLOT = 3 };

#define SLOT_ROW(field, SUFFIX, is_color) {"gb_" #field, #SUFFIX, is_color},
static const struct {
    const char *sampler, *suffix;
    bool is_color;
} slots[GB_SLOT_COUNT] = {GB_MATERIAL_TEXTURES(SLOT_ROW)};

static bool is_transformed(const gb_texture *texture) {
    return texture && !isnan(texture->transform[0][0]);
}

uint32_t gb_texture_flags(const gb_material *material) {
    uint32_t flags = 0;
    for (int i = 0; i < GB_SLOT_COUNT; i++) {
        const gb_texture *texture = material->textures[i];
        if (!texture) continue;
        bool second = texture->uv_set < 0 ? i == GB_SLOT_LIGHTMAP : texture->uv_set == 1;
        flags |= (uint32_t)(PRESENT | (second ? SECOND_UV : 0) | (is_transformed(texture) ? TRANSFORMED : 0))
                 << (BITS_PER_SLOT * i);
    }
    return flags;
}

// GB_COLOR_UV, for one, says both that there is a colour texture and where to sample it.
void gb_write_texture_defines(uint32_t flags, gb_text *defines) {
    bool any_transformed = false;
    if (flags) gb_text_format(defines, "#define GB_TEXTURED\n");
    for (int i = 0; i < GB_SLOT_COUNT; i++, flags >>= BITS_PER_SLOT) {
        const char *uv = flags & SECOND_UV ? "s.uv2" : "s.uv";
        any_transformed |= flags & TRANSFORMED;
        if (flags & TRANSFORMED)
            gb_text_format(defines, "#define GB_%s_UV gb_transform_uv(%d, %s)\n", slots[i].suffix, i, uv);
        else if (flags & PRESENT)
            gb_text_format(defines, "#define GB_%s_UV %s\n", slots[i].suffix, uv);
    }
    if (any_transformed) gb_text_format(defines, "#define GB_UV_TRANSFORMS %d\n", GB_SLOT_COUNT);
}

size_t gb_fill_material_block(const gb_material *material, gb_material_block *block) {
    bool has_specular = !isnan(material->specular.x);
    // glTF's ior of 0 stands for an infinite one; the formula gives that too.
    double reflectance = pow((material->ior - 1) / (material->ior + 1), 2);
    *block = (gb_material_block){
        .alpha = (float)material->alpha,
        .metallic = has_specular ? 0 : (float)material->metallic,
        .roughness = (float)material->roughness,
        .occlusion = (float)material->occlusion,
        .normal_scale = (float)material->normal_scale,
        .occlusion_strength = (float)material->occlusion_strength,
        .lightmap_intensity = (float)material->lightmap_intensity,
        .alpha_cutoff = (float)material->alpha_cutoff,
        .transmission = (float)material->transmission,
        .specular_factor = has_specular ? 1 : (float)material->specular_factor,
        .ior = (float)material->ior,
    };
    gb_store3(material->color, block->color);
    gb_store3(material->emission, block->emission);
    gb_store3(has_specular ? material->specular : gb_scale(material->specular_tint, reflectance), block->specular);
    size_t size = offsetof(gb_material_block, uv_transforms);
    for (int i = 0; i < GB_SLOT_COUNT; i++) {
        if (!is_transformed(material->textures[i])) continue;
        for (int row = 0; row < 2; row++)
            gb_store3(gb_vec3_at(material->textures[i]->transform[row]), block->uv_transforms[i][row]);
        size = sizeof *block;
    }
    return size;
}

bool gb_material_texture(gb_renderer *renderer, const gb_material *material, const char *name, gb_binding *binding) {
    for (int i = 0; i < GB_SLOT_COUNT; i++) {
        if (!material->textures[i] || strcmp(slots[i].sampler, name) != 0) continue;
        *binding = gb_texture_binding(renderer, material->textures[i], slots[i].is_color);
        return true;
    }
    return false;
}
