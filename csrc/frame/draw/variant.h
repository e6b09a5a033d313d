// Specialises the surface shader. A branch costs llvmpipe as much taken as not, so everything is a #define.
#pragma once

#include "frame/draw/draw.h"

// Equal variants share a program within a pass.
typedef struct {
    const gb_geometry_kind *kind;
    gb_geometry_variant geometry;
    uint32_t flags, texture_flags;
    uint64_t user_hash; // of users' GLSL and the names of its uniforms
} gb_variant;

gb_variant gb_variant_of(const gb_frame *frame, const gb_draw_pass *pass, const gb_item *item);
bool gb_variants_match(const gb_variant *a, const gb_variant *b);
const gb_program *gb_variant_program(const gb_frame *frame, const gb_draw_pass *pass, const gb_variant *variant,
                                     const gb_material *material);

// Whether the material's colour travels with the instance. Nodes that differ only in colour then share a material
// block, and llvmpipe copies all its state whenever a block changes.
bool gb_colors_by_instance(const gb_draw_pass *pass, const gb_item *item);
// Whether an item is lit as it is drawn, and not from the G-buffer.
bool gb_is_lit_forward(const gb_frame *frame, const gb_item *item);
// The stencil bits that an item leaves in the G-buffer.
int gb_stencil_of(const gb_frame *frame, const gb_item *item);
