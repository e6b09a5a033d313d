#include "frame/light/shadow_tiles.h"

#include "base/memory.h"

gb_shadow_tester gb_make_shadow_tester(const gb_frame *frame) {
    const gb_optics *light = frame->shadow_ranges->views->layers, *optics = &frame->view.optics;
    gb_rays rays = gb_optics_rays(optics);
    return (gb_shadow_tester){frame->shadow_ranges,
                              optics,
                              {gb_to_view_axes(light, rays.first), gb_to_view_axes(light, rays.across),
                               gb_to_view_axes(light, rays.down), gb_to_view_axes(light, rays.forward)},
                              gb_to_view_axes(light, gb_sub(frame->view.eye, gb_eye(light)))};
}

// Around all that a tile can show, and what the shader's float32 may make of that.
static gb_box box_of_tile(const gb_shadow_tester *tester, const gb_depth_tile *tile) {
    const double rounding = 4e-6, across = GB_TILE_WIDTH / 2.0, down = GB_TILE_HEIGHT / 2.0;
    const gb_rays *rays = &tester->rays;
    double column = tile->place.left + across - 0.5, row = tile->place.top + down - 0.5;
    gb_vec3 near = gb_along_ray(tester->optics, rays, column, row, tile->nearest);
    gb_vec3 far = gb_along_ray(tester->optics, rays, column, row, tile->farthest);
    gb_vec3 center = gb_add(tester->eye, gb_scale(gb_add(near, far), 0.5));
    gb_vec3 sideways = gb_add(gb_scale(gb_abs(rays->across), across), gb_scale(gb_abs(rays->down), down));
    gb_vec3 half = gb_add(gb_scale(gb_abs(gb_sub(far, near)), 0.5),
                          gb_scale(sideways, tester->optics->is_orthographic ? 1 : tile->farthest));
    double slack = rounding * (gb_length(tester->eye) + gb_length(far) + gb_length(near));
    half = gb_add(half, (gb_vec3){slack, slack, slack});
    return (gb_box){gb_sub(center, half), gb_add(center, half)};
}

typedef struct {
    int first, last;
} blocks;

// Lookups past the edge of a map read its outermost blocks.
static blocks blocks_between(double low, double high, int size) {
    double last = gb_shadow_block_count(size) - 1;
    low = (low + 0.5) / GB_SHADOW_BLOCK, high = (high + 0.5) / GB_SHADOW_BLOCK;
    return (blocks){(int)(low > 0 ? GB_MIN(low, last) : 0), (int)(high < last ? GB_MAX(high, 0) : last)};
}

// Takes in the raw depths of a layer under a box. False if there are too many to be worth it.
static bool widen_range(const gb_shadow_ranges *ranges, int layer, gb_box box, float range[2]) {
    enum { MOST_BLOCKS = 512 };
    const gb_optics *view = &ranges->views->layers[layer];
    double left = view->cx + view->fx * box.low.x, right = view->cx + view->fx * box.high.x;
    double top = view->cy - view->fy * box.high.y, bottom = view->cy - view->fy * box.low.y;
    if (layer && (right < 0 || bottom < 0 || left > view->width || top > view->height)) return true;
    blocks columns = blocks_between(left, right, view->width), rows = blocks_between(top, bottom, view->height);
    if ((1 + columns.last - columns.first) * (1 + rows.last - rows.first) > MOST_BLOCKS) return false;
    ptrdiff_t across = gb_shadow_block_count(ranges->views->layers->width);
    float least = range[0], greatest = range[1];
    for (int y = rows.first; y <= rows.last && (least > 0 || greatest == 0); y++) {
        float(*row)[2] = ranges->values + (layer * across + y) * across;
        for (int x = columns.first; x <= columns.last; x++)
            least = GB_MIN(least, row[x][0]), greatest = GB_MAX(greatest, row[x][1]);
    }
    range[0] = least, range[1] = greatest;
    return true;
}

// No lookup in the box compares a greater raw depth. The margins are well above gb_receiver_bias in lib/shadows.glsl.
static double nearest_raw_depth(const gb_shadow_tester *tester, const gb_depth_tile *tile, gb_box box) {
    const gb_optics *light = tester->ranges->views->layers, *camera = tester->optics;
    double pixel = (camera->is_orthographic ? 1 : tile->farthest) / fmin(camera->fx, camera->fy);
    double depth = -box.high.z - 1 / light->fx - pixel - 1e-5 * fmaxf(fabsf(tile->nearest), fabsf(tile->farthest));
    return fmax((light->far - depth) / (light->far - light->near), 0) + 1e-4;
}

gb_tile_shadow gb_shadow_of_tile(const gb_shadow_tester *tester, const gb_depth_tile *tile) {
    gb_box box = box_of_tile(tester, tile);
    float range[2] = {1, 0};
    for (int layer = 0; layer < tester->ranges->views->count; layer++)
        if (!widen_range(tester->ranges, layer, box, range)) return GB_IN_DOUBT;
    if (range[1] == 0) return GB_ALL_LIT;
    return isfinite(box.high.z) && nearest_raw_depth(tester, tile, box) < range[0] ? GB_ALL_DARK : GB_IN_DOUBT;
}
