#include "frame/light/shadow_ranges.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/vectorised.h"

// The filter reaches one texel past a block, and rounding may add another.
enum { BLOCK = 16, REACH = 2, SPAN = BLOCK + 2 * REACH };

static int block_count(int resolution) {
    return (resolution + BLOCK - 1) / BLOCK;
}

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
    size_t stride = (size_t)map->desc.width, across = (size_t)block_count(map->desc.width);
    float *texels = gb_allocate_raw((SPAN + 2) * stride, sizeof *texels);
    for (int y = 0; y < block_count(size) && !gb_failed(); y++, values += across) {
        float *least = texels + SPAN * stride, *greatest = least + stride;
        interval rows = reach_of(y, size);
        gb_image_read(map, (gb_region){0, layer, rows.first, rows.end - rows.first}, GB_FLOAT32, 1, texels);
        fold_rows(texels, rows.end - rows.first, stride, size, least, greatest);
        for (int x = 0; x < block_count(size); x++) fold_columns(least, greatest, reach_of(x, size), values[x]);
    }
    free(texels);
}

void gb_publish_shadow_ranges(gb_frame *frame, gb_shadow_ranges *ranges, const gb_image *map,
                              const gb_shadow_views *views, const uint64_t *contents) {
    if (gb_failed()) return;
    int across = block_count(map->desc.width), count = GB_MAX_CASCADES * across * across;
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

gb_shadow_tester gb_make_shadow_tester(const gb_frame *frame) {
    const gb_optics *light = frame->shadow_ranges->views->layers, *optics = &frame->view.optics;
    gb_rays rays = gb_optics_rays(optics);
    return (gb_shadow_tester){frame->shadow_ranges,
                              optics,
                              {gb_to_view_axes(light, rays.first), gb_to_view_axes(light, rays.across),
                               gb_to_view_axes(light, rays.down), gb_to_view_axes(light, rays.forward)},
                              gb_to_view_axes(light, gb_sub(frame->view.eye, gb_eye(light)))};
}

static gb_vec3 absolute(gb_vec3 v) {
    return (gb_vec3){fabs(v.x), fabs(v.y), fabs(v.z)};
}

// Around all that a tile can show, and what the shader's float32 may make of that.
static gb_box box_of_tile(const gb_shadow_tester *tester, const gb_depth_tile *tile) {
    const double rounding = 4e-6, across = GB_TILE_WIDTH / 2.0, down = GB_TILE_HEIGHT / 2.0;
    const gb_rays *rays = &tester->rays;
    double column = tile->place.left + across - 0.5, row = tile->place.top + down - 0.5;
    gb_vec3 near = gb_along_ray(tester->optics, rays, column, row, tile->nearest);
    gb_vec3 far = gb_along_ray(tester->optics, rays, column, row, tile->farthest);
    gb_vec3 center = gb_add(tester->eye, gb_scale(gb_add(near, far), 0.5));
    gb_vec3 sideways = gb_add(gb_scale(absolute(rays->across), across), gb_scale(absolute(rays->down), down));
    gb_vec3 half = gb_add(gb_scale(absolute(gb_sub(far, near)), 0.5),
                          gb_scale(sideways, tester->optics->is_orthographic ? 1 : tile->farthest));
    double slack = rounding * (gb_length(tester->eye) + gb_length(far) + gb_length(near));
    half = gb_add(half, (gb_vec3){slack, slack, slack});
    return (gb_box){gb_sub(center, half), gb_add(center, half)};
}

// Lookups past the edge of a map read its outermost blocks.
static interval blocks_between(double low, double high, int size) {
    double last = block_count(size) - 1;
    low = (low + 0.5) / BLOCK, high = (high + 0.5) / BLOCK;
    return (interval){(int)(low > 0 ? GB_MIN(low, last) : 0), 1 + (int)(high < last ? GB_MAX(high, 0) : last)};
}

static bool is_empty_under(const gb_shadow_ranges *ranges, int layer, gb_box box) {
    enum { MOST_BLOCKS = 512 }; // looking at more would take longer than the lookups
    const gb_optics *view = &ranges->views->layers[layer];
    double left = view->cx + view->fx * box.low.x, right = view->cx + view->fx * box.high.x;
    double top = view->cy - view->fy * box.high.y, bottom = view->cy - view->fy * box.low.y;
    if (layer && (right < 0 || bottom < 0 || left > view->width || top > view->height)) return true;
    interval columns = blocks_between(left, right, view->width), rows = blocks_between(top, bottom, view->height);
    if ((columns.end - columns.first) * (rows.end - rows.first) > MOST_BLOCKS) return false;
    ptrdiff_t across = block_count(ranges->views->layers->width);
    for (int y = rows.first; y < rows.end; y++)
        for (int x = columns.first; x < columns.end; x++)
            if (ranges->values[(layer * across + y) * across + x][1] > 0) return false;
    return true;
}

bool gb_is_clear_of_casters(const gb_shadow_tester *tester, const gb_depth_tile *tile) {
    gb_box box = box_of_tile(tester, tile);
    for (int layer = 0; layer < tester->ranges->views->count; layer++)
        if (!is_empty_under(tester->ranges, layer, box)) return false;
    return true;
}
