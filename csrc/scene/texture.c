#include "scene/texture.h"

#include "base/error.h"
#include "scene/maxima.h"

#include <math.h>

static bool has_cutouts(const gb_array *array) {
    size_t length = gb_array_length(array);
    bool found = false;
    if (array->dtype == GB_UINT8)
        for (size_t i = 3; i < length; i += 4) found |= ((const uint8_t *)array->data)[i] < 128;
    else
        for (size_t i = 3; i < length; i += 4) found |= ((const float *)array->data)[i] < 0.5F;
    return found;
}

static bool settle_pixels(gb_object *object) {
    gb_pixels *image = (gb_pixels *)object;
    if (!image->pixels) return true;
    size_t height = image->pixels->array.shape[0], width = image->pixels->array.shape[1];
    if (!width || !height || width > GB_MAX_IMAGE_SIDE || height > GB_MAX_IMAGE_SIDE)
        return gb_fail(GB_ERROR_VALUE, "a texture must be 1 to %d pixels on a side, not %zu×%zu; resize it",
                       GB_MAX_IMAGE_SIDE, width, height);
    image->has_cutouts = has_cutouts(&image->pixels->array);
    return true;
}

static bool settle_texture(gb_object *object) {
    const gb_pixels *image = ((gb_texture *)object)->image;
    return (image && image->pixels) || gb_fail(GB_ERROR_VALUE, "a texture needs an image");
}

static const gb_field pixels_fields[] = {
    {GB_FIELD(gb_pixels, pixels, ARRAY), .shape = "H,W,4", .keeps = 1U << GB_UINT8},
    {GB_FIELD(gb_pixels, encoded, FLAG), .initial = {true}},
};

static const gb_field texture_fields[] = {
    {GB_FIELD(gb_texture, image, OBJECT), GB_CHOICES("pixels")},
    {GB_FIELD(gb_texture, wrap_u, CHOICE), GB_CHOICES("clamp", "repeat", "mirror"), .initial = {GB_WRAP_REPEAT}},
    {GB_FIELD(gb_texture, wrap_v, CHOICE), GB_CHOICES("clamp", "repeat", "mirror"), .initial = {GB_WRAP_REPEAT}},
    {GB_FIELD(gb_texture, filter, CHOICE), GB_CHOICES("nearest", "linear"), .initial = {GB_FILTER_LINEAR}},
    {GB_FIELD(gb_texture, mipmaps, FLAG), .initial = {true}},
    {GB_FIELD(gb_texture, uv_set, INTEGER), .optional = true, .initial = {-1}, .max = 1},
    {GB_FIELD(gb_texture, transform, NUMBERS), .shape = "2,3", .optional = true, .initial = {NAN}},
};

const gb_class gb_pixels_class = {"pixels", sizeof(gb_pixels), GB_FIELDS(pixels_fields), .settle = settle_pixels};
const gb_class gb_texture_class = {"texture", sizeof(gb_texture), GB_FIELDS(texture_fields), .settle = settle_texture};
