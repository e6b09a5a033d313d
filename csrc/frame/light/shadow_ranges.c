#include "frame/light/shadow_ranges.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/vectorised.h"

// The filter reaches one texel past a block, and rounding may add another.
enum { BLOCK = GB_SHADOW_BLOCK, REACH = 2, SPAN = BLOCK + 2 * REACH };

// In a smaller picture, summarising a map that has changed would cost more than it saves.
bool gb_uses_shadow_ranges(const gb_frame *frame) {
    enum { TEXELS_PER_PIXEL = 16 };
    const gb_placed_light *light = frame->lights;
    if (!gb_takes_cpu_paths(frame) || !frame->snapshot->shadowed_count || light->type != GB_LIGHT_DIRECTIONAL)
        return false;
    size_t resolution = (size_t)light->source->shadow_resolution;
    return gb_pixel_count(&frame->view.optics) * TEXELS_PER_PIXEL >= resolution * resolution;
}

typedef struct {
    int first, end;
} interval;

static interval reach_of(int block, int size) {
    return (interval){GB_MAX(block * BLOCK - REACH, 0), GB_MIN((block + 1) * BLOCK + REACH, size)};
}

GB_VECTORISED static void fold_rows(const float *restrict rows, int count, size_t stride, int width,
                                    float *restrict least, float *restrict greatest) {
    for (int i = 0; i < width; i++) least[i] = greatest[i] = rows[i];
    for (int row = 1; row < count; row++) {
        rows += stride;
        for (int i = 0; i < width; i++)
            least[i] = GB_MIN(least[i], rows[i]), greatest[i] = GB_MAX(greatest[i], rows[i]);
    }
}

static void fold_columns(const float *least, const float *greatest, interval columns, float range[2]) {
    float low = least[columns.first], high = greatest[columns.first];
    for (int i = columns.first + 1; i < columns.end; i++) low = GB_MIN(low, least[i]), high = GB_MAX(high, greatest[i]);
    range[0] = low, range[1] = high;
}

// The layer is drawn in a corner of `size` texels, and nothing is looked up outside it.
static void summarise(const gb_image *map, int layer, int size, float (*values)[2]) {
    size_t stride = (size_t)map->desc.width, across = (size_t)gb_shadow_block_count(map->desc.width);
    float *texels = gb_allocate_raw((SPAN + 2) * stride, sizeof *texels);
    for (int y = 0; y < gb_shadow_block_count(size) && !gb_failed(); y++, values += across) {
        float *least = texels + SPAN * stride, *greatest = least + stride;
        interval rows = reach_of(y, size);
        gb_image_read(map, (gb_region){0, layer, rows.first, rows.end - rows.first}, GB_FLOAT32, 1, texels);
        fold_rows(texels, rows.end - rows.first, stride, size, least, greatest);
        for (int x = 0; x < gb_shadow_block_count(size); x++)
            fold_columns(least, greatest, reach_of(x, size), values[x]);
    }
    free(texels);
}

void gb_publish_shadow_ranges(gb_frame *frame, gb_shadow_ranges *ranges, const gb_image *map,
                              const gb_shadow_views *views, const uint64_t *contents) {
    if (gb_failed()) return;
    int across = gb_shadow_block_count(map->desc.width), count = GB_MAX_CASCADES * across * across;
    if (!ranges->values) ranges->values = gb_allocate((size_t)count, sizeof *ranges->values);
    if (!ranges->texels) ranges->texels = gb_image_create((gb_image_desc){GB_RG32F, count, .type = GB_TEXELS});
    for (int layer = 0; layer < views->count && !gb_failed(); layer++) {
        if (ranges->contents[layer] == contents[layer]) continue;
        summarise(map, layer, views->layers[layer].width, ranges->values + (ptrdiff_t)layer * across * across);
        gb_image_write(ranges->texels, GB_FLOAT32, 2, ranges->values);
        ranges->contents[layer] = gb_failed() ? 0 : contents[layer];
    }
    ranges->views = views;
    frame->shadow_ranges = ranges;
    gb_frame_publish(frame, (gb_binding){"gb_shadow_ranges", ranges->texels});
    gb_frame_publish(frame, (gb_binding){"gb_shadow_blocks", .numbers = {(double)map->desc.width / BLOCK, across}});
}

void gb_shadow_ranges_free(gb_shadow_ranges *ranges) {
    gb_image_destroy(ranges->texels);
    free(ranges->values);
}
