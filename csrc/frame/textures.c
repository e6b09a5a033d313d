#include "frame/textures.h"

#include "base/error.h"
#include "scene/maxima.h"

#include <math.h>

enum { MAX_VOLUME_SIDE = 2048 };

static const gb_image *keep(gb_renderer *renderer, uint64_t key, gb_image *image, const gb_block *owner) {
    return gb_cache_put(&renderer->cache, key, (gb_cached){image, gb_image_destroy, &owner->base});
}

// GL has no sRGB format with more than eight bits.
static void write_decoded(gb_image *image, const gb_array *encoded) {
    gb_block *linear = gb_block_convert(encoded, GB_FLOAT32);
    if (!linear) return;
    float *values = linear->array.data;
    for (size_t i = 0, length = gb_array_length(encoded); i < length; i++)
        if (i % 4 != 3)
            values[i] = values[i] <= 0.04045F ? values[i] / 12.92F : powf((values[i] + 0.055F) / 1.055F, 2.4F);
    gb_image_write(image, GB_FLOAT32, 4, values);
    gb_release(&linear->base);
}

const gb_image *gb_image_of_pixels(gb_renderer *renderer, const gb_pixels *pixels, bool as_color, bool mipmaps) {
    const gb_array *array = &pixels->pixels->array;
    bool decodes = as_color && pixels->encoded;
    uint64_t key = gb_hash(gb_hash_text(pixels->pixels->base.serial, "pixels"), 2U * decodes + mipmaps);
    const gb_image *cached = gb_cache_get(&renderer->cache, key);
    if (cached) return cached;
    gb_format format = array->dtype != GB_UINT8 ? GB_RGBA32F : decodes ? GB_SRGB8_ALPHA8 : GB_RGBA8;
    gb_image *image = gb_image_create(
        (gb_image_desc){format, (int)array->shape[1], (int)array->shape[0], .levels = mipmaps ? GB_ALL_LEVELS : 1});
    if (decodes && format == GB_RGBA32F)
        write_decoded(image, array);
    else
        gb_image_write(image, array->dtype, 4, array->data);
    gb_image_mipmap(image);
    return keep(renderer, key, image, pixels->pixels);
}

gb_binding gb_texture_binding(gb_renderer *renderer, const gb_texture *texture, bool as_color) {
    return (gb_binding){
        .image = gb_image_of_pixels(renderer, texture->image, as_color, texture->mipmaps),
        .sampling = {texture->filter == GB_FILTER_LINEAR, texture->mipmaps, .wrap_u = texture->wrap_u,
                     .wrap_v = texture->wrap_v},
    };
}

static bool check_sampled_array(const gb_array *array, const gb_slot *slot, int axes) {
    if (slot->image_type != GB_2D && slot->image_type != GB_3D)
        return gb_fail(GB_ERROR_SHADER, "the uniform '%s' must be a sampler2D or sampler3D to take an array",
                       slot->name);
    size_t limit = axes == 3 ? MAX_VOLUME_SIDE : GB_MAX_IMAGE_SIDE;
    bool fits = array->ndim == axes || array->ndim == axes + 1;
    for (int i = 0; i < array->ndim; i++) fits &= array->shape[i] >= 1 && array->shape[i] <= (i < axes ? limit : 4);
    if (!fits)
        return gb_fail(GB_ERROR_VALUE,
                       "the sampler '%s' takes an array of shape %s, with an optional last axis of 1 to 4 channels "
                       "and at most %zu texels on a side",
                       slot->name, axes == 3 ? "(D, H, W)" : "(H, W)", limit);
    return !slot->is_integer ||
           gb_fail(GB_ERROR_SHADER, "the uniform '%s' must be a float sampler: arrays are sampled as floats",
                   slot->name);
}

static gb_image *upload_array(const gb_array *array, int axes) {
    int channels = array->ndim > axes ? (int)array->shape[axes] : 1;
    gb_format format = gb_float_format(channels);
    gb_image *image =
        gb_image_create((gb_image_desc){format, (int)array->shape[axes - 1], (int)array->shape[axes - 2],
                                        axes == 3 ? (int)array->shape[0] : 1, .type = axes == 3 ? GB_3D : GB_2D});
    // GL would scale whole numbers into -1 to 1. That is wanted for bytes only.
    gb_block *floats = array->dtype == GB_INT32 ? gb_block_convert(array, GB_FLOAT32) : NULL;
    if (floats) array = &floats->array;
    gb_image_write(image, array->dtype, channels, array->data);
    gb_release((gb_object *)floats);
    return image;
}

gb_binding gb_array_binding(gb_renderer *renderer, const gb_block *block, const gb_slot *slot) {
    int axes = slot->image_type == GB_3D ? 3 : 2;
    if (!check_sampled_array(&block->array, slot, axes)) return (gb_binding){0};
    uint64_t key = gb_hash(gb_hash_text(block->base.serial, "array"), (uint64_t)axes);
    const gb_image *image = gb_cache_get(&renderer->cache, key);
    return (gb_binding){.image = image ? image : keep(renderer, key, upload_array(&block->array, axes), block),
                        .sampling = {.linear = true}};
}
