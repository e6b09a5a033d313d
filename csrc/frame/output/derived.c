#include "frame/output/derived.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/vectorised.h"
#include "frame/depth_tiles.h"
#include "gpu/readback.h"
#include "math/depth.h"

static const gb_optics *optics_of(const gb_reader *reader) {
    return &reader->frame->view.optics;
}

static size_t pixel_count(const gb_reader *reader) {
    return gb_pixel_count(optics_of(reader));
}

void gb_read_depth(gb_reader *reader, void *destination) {
    if (gb_has_filled_depth_output(reader->frame)) return;
    const gb_image *image = reader->frame->images[GB_DEPTH];
    int band = gb_readback_band(image), height = image->desc.height;
    for (int row = 0; row < height; row += band) {
        int rows = GB_MIN(band, height - row);
        float *depth = (float *)destination + (ptrdiff_t)row * image->desc.width;
        const float *raw = gb_readback_rows(image, row, rows, depth);
        if (!gb_failed()) gb_depth_from_raw(optics_of(reader), raw, (size_t)rows * (size_t)image->desc.width, depth);
    }
}

void gb_read_distance(gb_reader *reader, void *destination) {
    const float *depth = gb_read_output(reader, "depth");
    if (depth) gb_distance_from_depth(optics_of(reader), depth, destination);
}

GB_VECTORISED static void mark_filled(const float *restrict depth, size_t count, uint8_t *restrict mask) {
    for (size_t i = 0; i < count; i++) mask[i] = depth[i] != 0;
}

void gb_read_mask(gb_reader *reader, void *destination) {
    const float *depth = gb_read_output(reader, "depth");
    if (depth) mark_filled(depth, pixel_count(reader), destination);
}

void gb_read_position(gb_reader *reader, void *destination) {
    const float *depth = gb_read_output(reader, "depth");
    if (depth) gb_positions_from_depth(optics_of(reader), depth, destination);
}

double gb_depth_scale(const gb_optics *optics, gb_box bounds) {
    double scale = isfinite(optics->far) ? optics->far : gb_farthest_depth(optics, bounds);
    return scale > 0 ? scale : 1;
}

void gb_read_depth_normals(gb_reader *reader, void *destination) {
    const float *depth = gb_read_output(reader, "depth"), *normals = gb_read_output(reader, "view_normal");
    if (depth && normals)
        gb_encode_depth_normals(depth, normals, pixel_count(reader),
                                gb_depth_scale(optics_of(reader), reader->frame->snapshot->bounds), destination);
}
