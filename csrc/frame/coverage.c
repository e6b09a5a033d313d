#include "frame/coverage.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/vectorised.h"
#include "gpu/readback.h"

enum { FEW_TILES = 32 };

typedef struct {
    gb_tiles covered, empty;
} tile_sets;

// `any` gets the bits of each column's depths, which are all 0 where nothing was drawn.
GB_VECTORISED static void merge_rows(const uint32_t *restrict rows, int count, int width, uint32_t *restrict any) {
    for (int i = 0; i < width; i++) any[i] = rows[i];
    for (int row = 1; row < count; row++)
        for (int i = 0; i < width; i++) any[i] |= rows[(ptrdiff_t)row * width + i];
}

// The covered tiles fill the list from its start, and the empty ones from its end.
GB_VECTORISED static void sort_row(const uint32_t *any, int width, int top, tile_sets *coverage) {
    for (int left = 0; left < width; left += GB_TILE_WIDTH) {
        uint32_t bits = 0;
        for (int i = 0; i < GB_TILE_WIDTH; i++) bits |= any[left + i];
        gb_tile tile = {(uint16_t)left, (uint16_t)top};
        if (bits)
            coverage->covered.items[coverage->covered.count++] = tile;
        else
            *--coverage->empty.items = tile, coverage->empty.count++;
    }
}

static void sort_tiles(const gb_image *depth, tile_sets *coverage) {
    int width = depth->desc.width, height = depth->desc.height;
    uint32_t *spare = gb_allocate((size_t)width * (GB_TILE_HEIGHT + 1) + GB_TILE_WIDTH, sizeof *spare);
    for (int top = 0; top < height && !gb_failed(); top += GB_TILE_HEIGHT) {
        int rows = GB_MIN(GB_TILE_HEIGHT, height - top);
        uint32_t *any = spare + (ptrdiff_t)width * GB_TILE_HEIGHT;
        merge_rows(gb_readback_rows(depth, top, rows, spare), rows, width, any);
        sort_row(any, width, top, coverage);
    }
    free(spare);
}

// It is all zeros where leaving out the empty tiles would not pay; otherwise free `covered.items`.
static tile_sets find_coverage(const gb_frame *frame) {
    gb_image *depth = frame->images[GB_DEPTH];
    if (!depth || gb_failed()) return (tile_sets){0};
    size_t count = (size_t)((depth->desc.width + GB_TILE_WIDTH - 1) / GB_TILE_WIDTH) *
                   (size_t)((depth->desc.height + GB_TILE_HEIGHT - 1) / GB_TILE_HEIGHT);
    gb_tile *tiles = gb_takes_cpu_paths(frame) && count > FEW_TILES ? gb_allocate_raw(count, sizeof *tiles) : NULL;
    if (!tiles) return (tile_sets){0};
    // A fused frame draws nothing more, so the outputs can use the same copy.
    if (frame->traits.is_fused && gb_wants(frame, GB_BIT(GB_DEPTH))) gb_readback_start(depth);
    tile_sets coverage = {{tiles}, {tiles + count}};
    sort_tiles(depth, &coverage);
    if (coverage.empty.count >= GB_MAX(FEW_TILES, count / 32)) return coverage;
    free(tiles);
    return (tile_sets){0};
}

// Gives all of an image the value that it has in a tile's first pixel.
static void spread_tile(gb_image *image, gb_tile tile) {
    size_t texel_size = gb_image_bytes(image) / (size_t)image->desc.width / (size_t)image->desc.height;
    char *row = gb_allocate_raw((size_t)image->desc.width, texel_size);
    if (row) gb_image_fill(image, (const char *)gb_readback_rows(image, tile.top, 1, row) + tile.left * texel_size);
    free(row);
}

static void run_over(gb_frame *frame, gb_kernel kernel, gb_tiles tiles) {
    kernel.tiles = &tiles;
    gb_run_kernel(frame, &kernel);
}

static void fill_empty(gb_frame *frame, const gb_kernel *kernel, gb_empty_pixels empty, gb_tiles tiles) {
    if (empty.kernel) {
        run_over(frame, *empty.kernel, tiles);
        return;
    }
    run_over(frame, *kernel, (gb_tiles){tiles.items, 1});
    for (size_t i = 0; i < GB_COUNT(empty.images) && !gb_failed(); i++)
        if (empty.images[i]) spread_tile(empty.images[i], tiles.items[0]);
}

void gb_run_kernel_where_covered(gb_frame *frame, const gb_kernel *kernel, gb_empty_pixels empty) {
    tile_sets coverage = find_coverage(frame);
    if (coverage.empty.count) {
        fill_empty(frame, kernel, empty, coverage.empty);
        run_over(frame, *kernel, coverage.covered);
    } else {
        gb_run_kernel(frame, kernel);
    }
    free(coverage.covered.items);
}
