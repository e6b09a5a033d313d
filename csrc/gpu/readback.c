#include "gpu/readback.h"

#include "base/block.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/vectorised.h"
#include "gpu/state.h"

#include <string.h>

size_t gb_readback_texel_bytes(const gb_image *image) {
    return (size_t)gb_format_channels(image->desc.format) * gb_dtype_size(gb_format_dtype(image->desc.format));
}

static size_t row_bytes(const gb_image *image) {
    return (size_t)image->desc.width * gb_readback_texel_bytes(image);
}

static void read_as_stored(const gb_image *image, gb_region region, void *data) {
    gb_image_read(image, region, gb_format_dtype(image->desc.format), gb_format_channels(image->desc.format), data);
}

void gb_readback_start(gb_image *image) {
    if (image->fence || gb_failed()) return;
    if (!image->staging.buffer) image->staging = gb_buffer_for_reading((size_t)image->desc.height * row_bytes(image));
    if (gb_failed()) return;
    glBindBuffer(GL_PIXEL_PACK_BUFFER, image->staging.buffer);
    read_as_stored(image, (gb_region){0}, NULL);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    image->fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
}

void gb_readback_forget(gb_image *image) {
    if (image->fence) glDeleteSync(image->fence);
    image->fence = NULL;
}

// A software device is read in bands that stay in the cache. For a GPU each read is a round trip.
int gb_readback_band(const gb_image *image) {
    enum { BAND_PIXELS = 8192 };
    return gb_gpu.is_software ? GB_MIN(1 + BAND_PIXELS / image->desc.width, image->desc.height) : image->desc.height;
}

const void *gb_readback_rows(const gb_image *image, int first_row, int rows, void *spare) {
    if (!image->fence) {
        read_as_stored(image, (gb_region){.first_row = first_row, .rows = rows}, spare);
        return spare;
    }
    if (glClientWaitSync(image->fence, GL_SYNC_FLUSH_COMMANDS_BIT, UINT64_MAX) == GL_WAIT_FAILED)
        gb_fail(GB_ERROR_DEVICE, "the device did not finish reading an image back");
    return (const char *)image->staging.data + (size_t)first_row * row_bytes(image);
}

const void *gb_readback_view(gb_image *image, int first_row, int rows) {
    if (!image->fence && !gb_reserve(&image->viewed, &image->viewed_bytes, (size_t)rows * row_bytes(image), 1))
        return NULL;
    return gb_readback_rows(image, first_row, rows, image->viewed);
}

GB_VECTORISED static void drop_alpha_bytes(const uint8_t *restrict from, size_t count, uint8_t *restrict to) {
    for (size_t i = 0; i < count; i++)
        to[3 * i] = from[4 * i], to[3 * i + 1] = from[4 * i + 1], to[3 * i + 2] = from[4 * i + 2];
}

GB_INLINE void copy_strided(const char *restrict from, size_t stride, size_t count, char *restrict to, size_t size) {
    for (size_t i = 0; i < count; i++) memcpy(to + i * size, from + i * stride, size);
}

// Constant sizes let the compiler turn each copy into a move or two.
static void pick(const char *from, size_t stride, size_t count, char *to, size_t size) {
    if (size == 3 && stride == 4)
        drop_alpha_bytes((const uint8_t *)from, count, (uint8_t *)to);
    else if (size == 4)
        copy_strided(from, stride, count, to, 4);
    else if (size == 12)
        copy_strided(from, stride, count, to, 12);
    else
        copy_strided(from, stride, count, to, size);
}

void gb_image_read_channels(gb_image *image, int first_channel, int channels, void *data) {
    if (gb_failed()) return;
    int height = image->desc.height, band = gb_readback_band(image);
    size_t width = (size_t)image->desc.width, unit = gb_dtype_size(gb_format_dtype(image->desc.format));
    size_t stride = gb_readback_texel_bytes(image), size = (size_t)channels * unit;
    if (size == stride) {
        const void *texels = gb_readback_rows(image, 0, height, data);
        if (texels != data) memcpy(data, texels, (size_t)height * row_bytes(image));
        return;
    }
    for (int row = 0; row < height; row += band) {
        int rows = GB_MIN(band, height - row);
        const char *texels = gb_readback_view(image, row, rows);
        if (!texels) return;
        pick(texels + (size_t)first_channel * unit, stride, (size_t)rows * width,
             (char *)data + (size_t)row * width * size, size);
    }
}
