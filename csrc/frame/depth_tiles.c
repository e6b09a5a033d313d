#include "frame/depth_tiles.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/vectorised.h"
#include "math/depth.h"
#include "scene/maxima.h"

static int tiles_along(int pixels, int tile_size) {
    return (pixels + tile_size - 1) / tile_size;
}

size_t gb_depth_tile_count(const gb_frame *frame) {
    const gb_optics *optics = &frame->view.optics;
    return (size_t)tiles_along(optics->width, GB_TILE_WIDTH) * (size_t)tiles_along(optics->height, GB_TILE_HEIGHT);
}

typedef uint32_t raw_bits __attribute__((may_alias));

// Raw depths are never negative, so their bits are in the same order. Taking 1 away puts an empty pixel's 0 last.
// Returns whether there is such a pixel.
GB_INLINE bool find_extremes(const raw_bits *raw, ptrdiff_t stride, int columns, int rows, raw_bits extremes[2]) {
    uint32_t most = 0, least = UINT32_MAX, least_of_all = UINT32_MAX;
    for (int column = 0; column < columns; column++) {
#pragma GCC unroll 4
        for (int row = 0; row < GB_TILE_HEIGHT; row++) {
            uint32_t bits = raw[GB_MIN(row, rows - 1) * stride + column];
            most = GB_MAX(most, bits), least = GB_MIN(least, bits - 1), least_of_all = GB_MIN(least_of_all, bits);
        }
    }
    extremes[0] = most, extremes[1] = least + 1;
    return least_of_all == 0;
}

GB_VECTORISED static void scan_row(const float *raw, int width, int rows, float (*extremes)[2], bool *gaps) {
    const raw_bits *bits = (const raw_bits *)raw;
    int left = 0;
    for (; left + GB_TILE_WIDTH <= width; left += GB_TILE_WIDTH)
        *gaps++ = find_extremes(bits + left, width, GB_TILE_WIDTH, rows, (raw_bits *)*extremes++);
    if (left < width) *gaps = find_extremes(bits + left, width, width - left, rows, (raw_bits *)*extremes);
}

// With a `depth` array to fill, each band is read into it and converted while it is in the cache.
static void scan(const gb_optics *optics, const gb_image *image, float *depth, gb_depth_tile *tiles) {
    int width = optics->width, across = tiles_along(width, GB_TILE_WIDTH);
    float extremes[GB_MAX_IMAGE_SIDE / GB_TILE_WIDTH][2] = {0}, ranges[GB_COUNT(extremes)][2];
    bool gaps[GB_COUNT(extremes)] = {0};
    float *spare = depth ? NULL : gb_allocate_raw((size_t)width * GB_TILE_HEIGHT, sizeof *spare);
    for (int top = 0; top < optics->height && !gb_failed(); top += GB_TILE_HEIGHT) {
        int rows = GB_MIN(GB_TILE_HEIGHT, optics->height - top);
        float *band = depth ? depth + (ptrdiff_t)top * width : spare;
        gb_image_read(image, (gb_region){.first_row = top, .rows = rows}, GB_FLOAT32, 1, band);
        scan_row(band, width, rows, extremes, gaps);
        if (depth) gb_depth_from_raw(optics, band, (size_t)rows * (size_t)width, band);
        gb_depth_from_raw(optics, *extremes, 2 * (size_t)across, *ranges);
        for (int i = 0; i < across; i++)
            *tiles++ = (gb_depth_tile){{(uint16_t)(i * GB_TILE_WIDTH), (uint16_t)top},
                                       extremes[i][0] != 0,
                                       gaps[i],
                                       ranges[i][0],
                                       ranges[i][1]};
    }
    free(spare);
}

// A fused frame draws nothing more, so one scan serves all its kernels and the output.
const gb_depth_tile *gb_depth_tiles(gb_frame *frame) {
    bool is_final = frame->traits.is_fused;
    if (frame->depth_tiles && is_final) return frame->depth_tiles;
    if (!frame->depth_tiles) frame->depth_tiles = gb_allocate_raw(gb_depth_tile_count(frame), sizeof(gb_depth_tile));
    scan(&frame->view.optics, frame->images[GB_DEPTH], is_final ? frame->depth_output : NULL, frame->depth_tiles);
    return gb_failed() ? NULL : frame->depth_tiles;
}

bool gb_has_filled_depth_output(const gb_frame *frame) {
    return frame->traits.is_fused && frame->depth_tiles && frame->depth_output;
}
