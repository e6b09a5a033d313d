#include "frame/coverage.h"

#include "base/error.h"
#include "base/memory.h"
#include "frame/depth_tiles.h"
#include "frame/light/shadow_tiles.h"
#include "gpu/readback.h"

enum { FEW_TILES = 32 };

typedef struct {
    gb_tiles empty, covered[GB_IN_DOUBT + 1];
} tile_sets;

static void add_tile(gb_tiles *set, gb_tile tile) {
    set->items[set->count++] = tile;
}

// NULL where short cuts could not pay.
static const gb_depth_tile *tiles_to_sort(gb_frame *frame) {
    bool may_pay = gb_takes_cpu_paths(frame) && gb_depth_tile_count(frame) > FEW_TILES && frame->images[GB_DEPTH];
    return may_pay ? gb_depth_tiles(frame) : NULL;
}

// It is all zeros where short cuts would not pay; otherwise free `empty.items`.
static tile_sets sort_tiles(gb_frame *frame, bool by_shadow) {
    size_t count = gb_depth_tile_count(frame);
    const gb_depth_tile *tiles = tiles_to_sort(frame);
    gb_tile *room = tiles ? gb_allocate_raw(4 * count, sizeof *room) : NULL;
    if (!room) return (tile_sets){0};
    tile_sets sets = {{room}, {{room + count}, {room + 2 * count}, {room + 3 * count}}};
    gb_shadow_tester tester = by_shadow ? gb_make_shadow_tester(frame) : (gb_shadow_tester){0};
    for (const gb_depth_tile *tile = tiles; tile < tiles + count; tile++) {
        gb_tile_shadow shadow = by_shadow && tile->is_covered ? gb_shadow_of_tile(&tester, tile) : GB_IN_DOUBT;
        add_tile(tile->is_covered ? &sets.covered[shadow] : &sets.empty, tile->place);
    }
    if (count - sets.covered[GB_IN_DOUBT].count >= GB_MAX(FEW_TILES, count / 32)) return sets;
    free(room);
    return (tile_sets){0};
}

// Gives every row of an image that has one of the tiles the value in the first tile's first pixel.
static void spread_first_tile(gb_image *image, gb_tiles tiles) {
    gb_tile first = tiles.items[0], last = tiles.items[tiles.count - 1];
    gb_region rows = {.first_row = first.top,
                      .rows = GB_MIN(last.top + GB_TILE_HEIGHT, image->desc.height) - first.top};
    const char *row = gb_readback_view(image, first.top, 1);
    if (row) gb_image_fill(image, rows, row + first.left * gb_readback_texel_bytes(image));
}

static void run_over(gb_frame *frame, const gb_kernel *kernel, gb_tiles tiles) {
    if (!tiles.count) return;
    gb_kernel listed = *kernel;
    listed.tiles = &tiles;
    gb_run_kernel(frame, &listed);
}

static void run_settled(gb_frame *frame, gb_kernel kernel, gb_tile_shadow shadow, gb_tiles tiles) {
    if (!tiles.count) return;
    kernel.defines[GB_COUNT(kernel.defines) - 1] = "#define GB_SETTLED_SHADOW";
    gb_frame_publish(frame, (gb_binding){"gb_settled_shadow", .numbers = {shadow}});
    run_over(frame, &kernel, tiles);
}

static void fill_empty(gb_frame *frame, const gb_kernel *kernel, gb_short_cuts short_cuts, gb_tiles tiles) {
    if (short_cuts.empty || !tiles.count) {
        run_over(frame, short_cuts.empty, tiles);
        return;
    }
    run_over(frame, kernel, (gb_tiles){tiles.items, 1});
    for (size_t i = 0; i < GB_COUNT(short_cuts.images) && !gb_failed(); i++)
        if (short_cuts.images[i]) spread_first_tile(short_cuts.images[i], tiles);
}

void gb_run_kernel_where_covered(gb_frame *frame, const gb_kernel *kernel, gb_short_cuts short_cuts) {
    tile_sets sets = sort_tiles(frame, short_cuts.looks_up_shadow && frame->shadow_ranges);
    if (!sets.empty.items) {
        gb_run_kernel(frame, kernel);
        return;
    }
    fill_empty(frame, kernel, short_cuts, sets.empty);
    run_settled(frame, *kernel, GB_ALL_DARK, sets.covered[GB_ALL_DARK]);
    run_settled(frame, *kernel, GB_ALL_LIT, sets.covered[GB_ALL_LIT]);
    run_over(frame, kernel, sets.covered[GB_IN_DOUBT]);
    free(sets.empty.items);
}

void gb_run_kernel_in_gaps(gb_frame *frame, const gb_kernel *kernel) {
    const gb_depth_tile *tiles = tiles_to_sort(frame);
    if (!tiles) {
        gb_run_kernel(frame, kernel);
        return;
    }
    gb_tiles open = {gb_allocate_raw(gb_depth_tile_count(frame), sizeof(gb_tile))};
    for (const gb_depth_tile *tile = tiles; open.items && tile < tiles + gb_depth_tile_count(frame); tile++)
        if (tile->has_gaps) add_tile(&open, tile->place);
    run_over(frame, kernel, open);
    free(open.items);
}
