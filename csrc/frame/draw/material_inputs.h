// What lib/material.glsl is given: defines, a uniform block and textures.
#pragma once

#include "frame/frame.h"

// Everything about a material's textures that changes the shader.
uint32_t gb_texture_flags(const gb_material *material);
void gb_write_texture_defines(uint32_t flags, gb_text *defines);

typedef struct {
    float color[3], alpha;
    float specular[3], metallic;
    float emission[3], roughness;
    float occlusion, normal_scale, occlusion_strength, lightmap_intensity;
    float alpha_cutoff, transmission, specular_factor, ior;
    float uv_transforms[GB_SLOT_COUNT][2][4];
} gb_material_block;

// Returns how many bytes of the block the shader has.
size_t gb_fill_material_block(const gb_material *material, gb_material_block *block);
// Finds the texture behind a sampler such as gb_color_texture.
bool gb_material_texture(gb_renderer *renderer, const gb_material *material, const char *name, gb_binding *binding);
