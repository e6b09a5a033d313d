#include "frame/draw/draw.h"

#include "base/error.h"
#include "base/memory.h"
#include "frame/draw/material_inputs.h"
#include "frame/scope.h"
#include "frame/draw/variant.h"

#include <string.h>

// What is bound, so that neighbours in a list do not bind it again.
typedef struct {
    gb_variant variant;
    const gb_program *program;
    const gb_material *material;
    gb_material_block material_block;
} bound;

typedef struct {
    float model[16], model_inverse[16], normal_matrix[16], normal_matrix_inverse[16];
    float local_to_relative[16], relative_to_local[16];
    int object_id, unused[3];
} object_block;

static void fill_instance(const gb_frame *frame, const gb_draw_pass *pass, const gb_item *item,
                          gb_instance *destination) {
    gb_instance instance = {.object_id = item->node->id, .item = gb_item_index(frame->snapshot, item)};
    gb_mat4 model = gb_rebase(&item->world, item->geometry->pivot, pass->view->eye);
    double largest = 0;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) instance.model[row][column] = (float)model.m[row][column];
        largest = GB_MAX(largest, gb_dot(gb_row(&model, row), gb_row(&model, row)));
    }
    instance.normal_scale = largest > 0 ? (float)((gb_determinant(&model) < 0 ? -1 : 1) / sqrt(largest)) : 0;
    gb_vec3 tint = item->node->color,
            color = gb_colors_by_instance(pass, item) ? item->material->color : (gb_vec3){1, 1, 1};
    gb_store3((gb_vec3){tint.x * color.x, tint.y * color.y, tint.z * color.z}, instance.tint);
    gb_store3(item->geometry->pivot, instance.pivot);
    *destination = instance;
}

static void store_transposed(const gb_mat4 *matrix, float destination[16]) {
    gb_mat4 transposed = gb_from_columns(gb_row(matrix, 0), gb_row(matrix, 1), gb_row(matrix, 2), (gb_vec3){0});
    gb_store_matrix(&transposed, destination);
}

static void bind_object(const gb_view *view, const gb_item *item) {
    object_block block = {.object_id = item->node->id};
    gb_mat4 inverse = gb_affine_inverse(&item->world);
    gb_mat4 to_relative = gb_rebase(&item->world, (gb_vec3){0}, view->eye), to_local = gb_affine_inverse(&to_relative);
    gb_store_matrix(&item->world, block.model);
    gb_store_matrix(&inverse, block.model_inverse);
    store_transposed(&inverse, block.normal_matrix);
    store_transposed(&item->world, block.normal_matrix_inverse);
    gb_store_matrix(&to_relative, block.local_to_relative);
    gb_store_matrix(&to_local, block.relative_to_local);
    gb_bind_block(GB_BLOCK_OBJECT, gb_stream_copy(&block, sizeof block));
}

static void bind_material(bound *now, const gb_material *material, bool without_color) {
    gb_material_block block;
    size_t size = gb_fill_material_block(material, &block);
    if (without_color) memset(block.color, 0, sizeof block.color);
    if (now->material && !memcmp(&block, &now->material_block, size)) return;
    memcpy(&now->material_block, &block, size);
    gb_bind_block(GB_BLOCK_MATERIAL, gb_stream_copy(&block, size));
}

static bool is_shaded_later(const gb_frame *frame, const gb_draw_pass *pass, const gb_item *item) {
    if (pass->purpose != GB_FOR_GBUFFER) return pass->purpose != GB_FOR_SHADING;
    return gb_is_lit_forward(frame, item);
}

static void bind(gb_frame *frame, const gb_draw_pass *pass, const gb_item *item, bound *now) {
    const gb_material *material = item->material;
    gb_variant variant = gb_variant_of(frame, pass, item);
    bool new_program = !now->program || !gb_variants_match(&variant, &now->variant);
    if (new_program) *now = (bound){variant, gb_variant_program(frame, pass, &variant, material)};
    if (!now->program) return;
    bool new_material = new_program || material != now->material;
    if (new_program || variant.geometry.uniforms || (new_material && (variant.texture_flags || variant.user_hash))) {
        gb_bind_block(GB_BLOCK_VIEW, frame->view.block);
        gb_use_program(frame, now->program,
                       &(gb_scope){pass->bindings,
                                   material,
                                   {&material->uniforms, variant.geometry.uniforms},
                                   is_shaded_later(frame, pass, item)});
        gb_bind_block(GB_BLOCK_VIEW, pass->view->block);
    }
    if (new_material && now->program->blocks & 1U << GB_BLOCK_MATERIAL)
        bind_material(now, material, gb_colors_by_instance(pass, item));
    if (now->program->blocks & 1U << GB_BLOCK_OBJECT) bind_object(pass->view, item);
    now->material = material;
}

static gb_draw_state state_of(const gb_frame *frame, const gb_draw_pass *pass, const gb_item *item) {
    gb_draw_state state = pass->state;
    if (!state.cull && !item->material->double_sided && pass->purpose != GB_FOR_SHADOW) state.cull = GB_CULL_BACK;
    state.mirrored = gb_determinant(&item->world) < 0;
    if (pass->outputs & GB_SURFACE && !frame->traits.is_packed && !pass->has_own_stencil && !state.stencil_write_mask) {
        state.stencil_reference = gb_stencil_of(frame, item);
        state.stencil_write_mask = 0xFF;
    }
    return state;
}

static bool joins_run(const gb_run *run, const gb_variant *variant, const gb_item *next) {
    const gb_item *first = run->items[0];
    if (next->geometry != first->geometry || run->program->blocks & 1U << GB_BLOCK_OBJECT ||
        (gb_determinant(&next->world) < 0) != run->state.mirrored)
        return false;
    if (gb_colors_by_instance(run->pass, first))
        return gb_materials_match_but_for_color(first->material, next->material) &&
               next->node->receive_shadows == first->node->receive_shadows;
    gb_variant other = gb_variant_of(run->frame, run->pass, next);
    return next->material == first->material && gb_variants_match(variant, &other);
}

static bool is_hidden(const gb_frame *frame, const gb_draw_pass *pass, const gb_item *item) {
    return frame->settings->hides_geometry && frame->host && pass->purpose != GB_FOR_SHADOW &&
           gb_item_index(frame->snapshot, item) >= 0;
}

void gb_draw_items(gb_frame *frame, const gb_draw_pass *pass, const gb_item *const *items, size_t count) {
    if (count && is_hidden(frame, pass, items[0])) return;
    gb_span instances = count ? gb_stream(count * sizeof(gb_instance)) : (gb_span){0};
    if (!instances.data) return;
    for (size_t i = 0; i < count; i++) fill_instance(frame, pass, items[i], (gb_instance *)instances.data + i);
    bound now = {0};
    for (size_t first = 0; first < count;) {
        bind(frame, pass, items[first], &now);
        if (!now.program || gb_failed()) break;
        gb_run run = {frame,         pass, now.program, state_of(frame, pass, items[first]), now.variant.geometry.flags,
                      items + first, 1};
        while (first + run.count < count && joins_run(&run, &now.variant, items[first + run.count])) run.count++;
        run.call = (gb_draw_call){.instances = instances, .first_instance = first, .instance_count = run.count};
        gb_set_draw_state(&run.state);
        now.variant.kind->draw(&run);
        first += run.count;
    }
    gb_bind_block(GB_BLOCK_VIEW, frame->view.block);
}

void gb_draw_selection(gb_frame *frame, const gb_draw_pass *pass, gb_selection selection) {
    gb_draw_list list = gb_make_draw_list(frame->snapshot, pass->view, selection);
    gb_draw_items(frame, pass, list.items, list.count);
    free(list.items);
}
