// Blurs of images on the device. Edges repeat.
#pragma once

#include "gpu/image.h"

typedef enum { GB_BLUR_GAUSSIAN, GB_BLUR_BOX, GB_BLUR_MIP, GB_BLUR_KAWASE } gb_blur_method;
#define GB_BLUR_METHOD_NAMES "gaussian", "box", "mip", "kawase"

// Returns a borrowed GB_RGBA32F image of the source's size, or NULL on failure. `sigma` is in the source's pixels.
gb_image *gb_blur(const gb_image *source, double sigma, gb_blur_method method);
// The same, into a 2-D image of the source's size and any format that a kernel can write.
void gb_blur_into(gb_image *destination, const gb_image *source, double sigma, gb_blur_method method);
