#include "frame/draw/draw_tiers.h"

#include "base/memory.h"
#include "frame/light/light_set.h"
#include "math/harmonics.h"
#include "scene/mesh.h"
#include "scene/tiers.h"

typedef struct {
    float harmonics[GB_SH_COUNT][4];
    gb_packed_light lamps[GB_VERTEX_LIT_LIGHTS];
} tier_block;

static gb_placed_light dimmed(const gb_placed_light *light, double share) {
    gb_placed_light part = *light;
    part.radiance = gb_scale(light->radiance, share);
    return part;
}

static void bind_cheap_tiers(const gb_frame *frame, const gb_item *item, const gb_light_tier *tiers, size_t count) {
    tier_block block = {0};
    gb_vec3 harmonics[GB_SH_COUNT] = {0}, towards;
    size_t lamp_count = 0;
    for (const gb_light_tier *tier = tiers; tier < tiers + count && tier->score + tier->pixel > 0; tier++) {
        if (tier->vertex > 0) {
            gb_placed_light part = dimmed(tier->light, tier->vertex);
            block.lamps[lamp_count++] = gb_pack_light(&part, frame->view.eye);
        }
        if (tier->harmonics > 0) {
            gb_vec3 irradiance = gb_light_at_center(item, tier->light, &towards);
            gb_sh_add_lamp(harmonics, towards, gb_scale(irradiance, tier->harmonics));
        }
    }
    for (int i = 0; i < GB_SH_COUNT; i++) gb_store3(harmonics[i], block.harmonics[i]);
    gb_bind_block(GB_BLOCK_TIERS, gb_stream_copy(&block, sizeof block));
}

// One pass, with one per-pixel light or none. It frees the defines.
static void draw_with(gb_frame *frame, gb_draw_pass pass, const gb_item *item, const gb_light_tier *tier,
                      gb_text *defines) {
    gb_placed_light light = tier ? dimmed(tier->light, tier->pixel) : (gb_placed_light){0};
    gb_span all_lights = frame->blocks[GB_BLOCK_LIGHTS];
    frame->blocks[GB_BLOCK_LIGHTS] = gb_stream_lights(frame, &light, tier != NULL, defines);
    gb_bind_block(GB_BLOCK_LIGHTS, frame->blocks[GB_BLOCK_LIGHTS]);
    pass.defines[0] = defines->chars;
    gb_draw_items(frame, &pass, &item, 1);
    frame->blocks[GB_BLOCK_LIGHTS] = all_lights;
    gb_bind_block(GB_BLOCK_LIGHTS, all_lights);
    gb_text_free(defines);
}

static void draw_base(gb_frame *frame, const gb_draw_pass *pass, const gb_item *item, const gb_light_tier *tiers,
                      size_t count) {
    gb_text defines = {0};
    gb_text_format(&defines, "#define GB_VERTEX_LAMPS %d\n",
                   item->material->vertex_lit ? GB_VERTEX_LIT_LIGHTS : GB_VERTEX_LIGHTS);
    if (item->geometry->base.class == &gb_mesh_class) gb_text_format(&defines, "#define GB_LIGHTS_AT_VERTICES\n");
    bind_cheap_tiers(frame, item, tiers, count);
    draw_with(frame, *pass, item, count && tiers->is_main ? tiers : NULL, &defines);
}

static void draw_additive(gb_frame *frame, gb_draw_pass pass, const gb_item *item, const gb_light_tier *tier) {
    gb_text defines = {0};
    gb_text_format(&defines, "#define GB_ADDS_LIGHT\n");
    pass.state.blend = GB_BLEND_ADD;
    if (pass.state.depth_write && pass.state.depth_test != GB_ALWAYS) pass.state.depth_test = GB_GREATER_EQUAL;
    pass.state.depth_write = false;
    draw_with(frame, pass, item, tier, &defines);
}

void gb_draw_tiers(gb_frame *frame, const gb_draw_pass *pass, const gb_item *item) {
    size_t count = item->material->unlit ? 0 : frame->light_count;
    gb_light_tier *tiers = gb_allocate_raw(count, sizeof *tiers);
    if (!tiers) return;
    gb_rank_lights(item, frame->lights, count, frame->settings->pixel_lights, tiers);
    draw_base(frame, pass, item, tiers, count);
    for (const gb_light_tier *tier = tiers; tier < tiers + count; tier++)
        if (!tier->is_main && tier->pixel > 0 && (tier->score > 0 || !item->is_bounded))
            draw_additive(frame, *pass, item, tier);
    free(tiers);
}
