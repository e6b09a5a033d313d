// Draws each shadowed light's depth maps, except those that would come out as they already are.
#include "base/error.h"
#include "base/memory.h"
#include "frame/draw/draw.h"
#include "frame/kernel.h"
#include "frame/light/shadow_ranges.h"
#include "math/depth.h"
#include "passes/passes.h"
#include "scene/maxima.h"

#include <string.h>

// Casters are pushed back by their slope over this many texels, which covers the filter's reach. Unlike an offset along
// the receiver's normal, that moves no shadow's edge. lib/shadows.glsl repeats it.
static const float SLOPE_BIAS = 2.75F;

static const gb_sampling COMPARING = {.linear = true, .compare = true};

enum { SAMPLE_ROWS = 24, SAMPLE_COLUMNS = 32 };

typedef struct {
    gb_image *image;
    uint64_t contents[GB_MAX_SHADOW_LAYERS]; // a hash of all that went into each layer
    gb_shadow_views views;
    gb_shadow_ranges ranges;
} shadow_maps;

// lib/shadows.glsl's gb_Shadow.
typedef struct {
    float to_light[3][4];               // relative positions to right, down and depth
    float cascades[GB_MAX_CASCADES][4]; // the scale and offset from (right, down) to uv
    float texel, depth_scale, depth_offset, unused;
} shadow_block;

static bool has_cascades(const gb_placed_light *light) {
    return light->type == GB_LIGHT_DIRECTIONAL && light->source->cascades > 1;
}

static bool any_has_cascades(const gb_snapshot *snapshot) {
    for (size_t i = 0; i < snapshot->shadowed_count; i++)
        if (has_cascades(&snapshot->lights[i])) return true;
    return false;
}

static gb_access access(const gb_frame *frame, GB_NO_DATA) {
    if (!frame->snapshot->shadowed_count) return (gb_access){0};
    return (gb_access){(any_has_cascades(frame->snapshot) ? GB_BIT(GB_DEPTH) : 0) | frame->traits.opaque_reads,
                       GB_BIT(GB_SHADOW_MAPS)};
}

static void destroy(void *pointer) {
    gb_image_destroy(((shadow_maps *)pointer)->image);
    gb_shadow_ranges_free(&((shadow_maps *)pointer)->ranges);
    free(pointer);
}

// Keyed by the slot, so that a light that moves keeps its image.
static shadow_maps *maps_of(gb_frame *frame, const gb_placed_light *light) {
    int resolution = light->source->shadow_resolution;
    uint64_t key = gb_hash(gb_hash_text((uint64_t)light->shadow_slot, gb_shadow_function(light)), (uint64_t)resolution);
    shadow_maps *maps = gb_cache_get(&frame->renderer->cache, key);
    if (maps) return maps;
    size_t bytes = sizeof(float) * (size_t)resolution * (size_t)resolution * (size_t)gb_most_shadow_layers(light);
    return gb_cache_put(&frame->renderer->cache, key,
                        (gb_cached){gb_allocate(1, sizeof *maps), destroy, .cost = bytes});
}

// Returns whether it had to make a new image.
static bool make_room(shadow_maps *maps) {
    if (maps->image && maps->image->desc.depth >= maps->views.count) return false;
    int resolution = maps->views.layers[0].width;
    gb_image_destroy(maps->image);
    maps->image =
        gb_image_create((gb_image_desc){GB_DEPTH32F, resolution, resolution, maps->views.count, .type = GB_2D_ARRAY});
    memset(maps->contents, 0, sizeof maps->contents);
    return true;
}

// Users' GLSL can read the time, the main light and the ambient light, and sample what commands drew.
static uint64_t hash_of_caster(const gb_frame *frame, const gb_draw_pass *pass, const gb_item *item) {
    const gb_material *material = item->material;
    uint64_t hash = gb_hash_bytes(item->geometry->base.serial, &item->world, sizeof item->world);
    bool is_programmed = gb_material_moves_vertices(material) || material->hook_discards || material->hook_sets_alpha ||
                         !item->geometry->points;
    if (is_programmed || gb_evaluates_material(pass, material)) hash = gb_hash(hash, item->node->base.serial);
    if (is_programmed)
        hash = gb_hash(hash, frame->constants_hash + (frame->traits.opaque_reads ? frame->settings->base.serial : 0));
    return hash;
}

static void draw_layer(gb_frame *frame, const gb_placed_light *light, shadow_maps *maps, int layer) {
    gb_view view = gb_make_view(&maps->views.layers[layer]);
    gb_draw_pass pass = {GB_FOR_SHADOW, &view,
                         .state = {.depth_test = GB_GREATER_EQUAL,
                                   .slope_bias = SLOPE_BIAS,
                                   .depth_write = true,
                                   .depth_clamp = view.optics.is_orthographic}};
    gb_draw_list list = gb_make_draw_list(frame->snapshot, &view, GB_SHADOW_CASTERS);
    uint64_t contents = gb_hash_bytes(frame->settings->fast_paths, &view.optics, offsetof(gb_optics, is_orthographic));
    size_t count = 0;
    for (size_t i = 0; i < list.count; i++) {
        if (!gb_can_shadow(frame->snapshot, list.items[i], light)) continue;
        contents += hash_of_caster(frame, &pass, list.items[i]);
        list.items[count++] = list.items[i];
    }
    if (contents != maps->contents[layer]) {
        gb_targets targets = {
            .depth = maps->image, .layer = layer, .width = view.optics.width, .height = view.optics.height};
        gb_upload_view(&view);
        gb_draw_into(&targets);
        gb_clear_depth(&targets);
        gb_draw_items(frame, &pass, list.items, count);
        maps->contents[layer] = gb_failed() ? 0 : contents;
    }
    free(list.items);
}

static shadow_block describe(const gb_shadow_views *views, gb_vec3 eye) {
    const gb_optics *first = &views->layers[0];
    bool is_cube = views->count == GB_CUBE_FACES;
    gb_mat4 pose = is_cube ? gb_rebase(&GB_IDENTITY, gb_eye(first), (gb_vec3){0}) : first->pose;
    gb_mat4 inverse = gb_affine_inverse(&pose), to_light = gb_rebase(&inverse, eye, (gb_vec3){0}),
            projection = gb_optics_projection(first);
    shadow_block block = {.texel = 1.0F / (float)first->width,
                          .depth_scale = (float)-projection.m[2][2],
                          .depth_offset = (float)projection.m[2][3]};
    for (int i = 0; i < 12; i++)
        block.to_light[i / 4][i % 4] = (float)(to_light.m[i / 4][i % 4] * (i < 4 || is_cube ? 1 : -1));
    for (int i = 0; i < GB_MAX_CASCADES; i++) {
        const gb_optics *layer = &views->layers[i];
        double size = first->width, unused[4] = {0, 0, -1, -1};
        double used[4] = {layer->fx / size, layer->fy / size, (layer->cx + 0.5) / size, (layer->cy + 0.5) / size};
        for (int k = 0; k < 4; k++) block.cascades[i][k] = (float)(i < views->count ? used : unused)[k];
    }
    return block;
}

// A sparse grid of what the camera sees, held against the first cascade.
static size_t survey(gb_frame *frame, const shadow_maps *maps, gb_shadow_sample *samples) {
    float cells[SAMPLE_ROWS * SAMPLE_COLUMNS][2];
    shadow_block block = describe(&maps->views, frame->view.eye);
    gb_image *image = gb_image_borrow((gb_image_desc){GB_RG32F, SAMPLE_COLUMNS, SAMPLE_ROWS});
    gb_bind_block(GB_BLOCK_SHADOWS, gb_stream_copy(&block, sizeof block));
    gb_run_kernel(frame,
                  &(gb_kernel){"passes/shadow_survey.comp", .width = SAMPLE_COLUMNS, .height = SAMPLE_ROWS,
                               .bindings = {{"gb_destination", image}, {"gb_shadow_map_0", maps->image, COMPARING}}});
    gb_image_read(image, (gb_region){0}, GB_FLOAT32, 2, cells);
    gb_image_return(image);
    const gb_optics *optics = &frame->view.optics;
    size_t count = 0;
    for (int i = 0; i < SAMPLE_ROWS * SAMPLE_COLUMNS && !gb_failed(); i++) {
        int column = i % SAMPLE_COLUMNS * (optics->width - 1) / (SAMPLE_COLUMNS - 1);
        int row = i / SAMPLE_COLUMNS * (optics->height - 1) / (SAMPLE_ROWS - 1);
        float depth;
        gb_depth_from_raw(optics, cells[i], 1, &depth);
        if (depth != 0 && isfinite(depth))
            samples[count++] = (gb_shadow_sample){gb_optics_unproject(optics, column, row, depth),
                                                  (optics->is_orthographic ? 1 : depth) / optics->fy, cells[i][1] == 0};
    }
    return count;
}

static void draw_layers(gb_frame *frame, const gb_placed_light *light, shadow_maps *maps, int first) {
    for (int layer = make_room(maps) ? 0 : first; layer < maps->views.count && !gb_failed(); layer++)
        draw_layer(frame, light, maps, layer);
}

static void update(gb_frame *frame, const gb_placed_light *light, shadow_maps *maps) {
    maps->views = gb_fit_shadows(frame->snapshot, light);
    draw_layers(frame, light, maps, 0);
    if (!has_cascades(light)) return;
    gb_shadow_sample samples[SAMPLE_ROWS * SAMPLE_COLUMNS];
    gb_add_cascades(&maps->views, light, samples, survey(frame, maps, samples));
    draw_layers(frame, light, maps, 1);
}

#define FOUR_NAMES(a, b, c, d) "gb_shadow_map_" #a, "gb_shadow_map_" #b, "gb_shadow_map_" #c, "gb_shadow_map_" #d

static void run(gb_frame *frame, GB_NO_DATA) {
    static const char *const names[GB_MAX_SHADOWED_LIGHTS] = {FOUR_NAMES(0, 1, 2, 3), FOUR_NAMES(4, 5, 6, 7),
                                                              FOUR_NAMES(8, 9, 10, 11), FOUR_NAMES(12, 13, 14, 15)};
    shadow_block blocks[GB_MAX_SHADOWED_LIGHTS];
    for (size_t slot = 0; slot < frame->snapshot->shadowed_count; slot++) {
        const gb_placed_light *light = &frame->lights[slot];
        shadow_maps *maps = maps_of(frame, light);
        if (!maps) return;
        update(frame, light, maps);
        if (!slot && gb_uses_shadow_ranges(frame))
            gb_publish_shadow_ranges(frame, &maps->ranges, maps->image, &maps->views, maps->contents);
        blocks[slot] = describe(&maps->views, frame->view.eye);
        gb_frame_publish(frame, (gb_binding){names[slot], maps->image, COMPARING});
    }
    gb_frame_set_block(frame, GB_BLOCK_SHADOWS, blocks, frame->snapshot->shadowed_count * sizeof *blocks);
}

const gb_pass gb_shadow_maps_pass = {"shadow_maps", GB_STAGE_LIGHTING, access, run};

gb_array gb_shadow_maps_layout(const gb_settings *settings) {
    gb_placed_light light = gb_place_light((const gb_light *)settings->inspect, &GB_IDENTITY);
    size_t resolution = (size_t)light.source->shadow_resolution;
    return (gb_array){GB_FLOAT32, 3, {(size_t)gb_most_shadow_layers(&light), resolution, resolution}};
}

void gb_read_shadow_maps(gb_reader *reader, void *destination) {
    gb_frame *frame = reader->frame;
    const gb_placed_light *light = frame->lights, *end = light + frame->snapshot->shadowed_count;
    while (light < end && &light->source->base != frame->settings->inspect) light++;
    if (light == end) gb_fail(GB_ERROR_VALUE, "light must be a visible light of this scene with shadows=True");
    const shadow_maps *maps = light < end ? maps_of(frame, light) : NULL;
    if (!maps) return;
    gb_array layout = gb_shadow_maps_layout(frame->settings);
    size_t texels = layout.shape[1] * layout.shape[2];
    memset(destination, 0, gb_array_bytes(&layout));
    for (int layer = 0; layer < maps->views.count; layer++) {
        gb_optics optics = maps->views.layers[layer];
        if (optics.is_orthographic) optics.far -= optics.near, optics.near = 0; // depth counts from the near plane
        float *map = (float *)destination + (size_t)layer * texels;
        gb_image_read(maps->image, (gb_region){.layer = layer}, GB_FLOAT32, 1, map);
        gb_depth_from_raw(&optics, map, texels, map);
    }
}
