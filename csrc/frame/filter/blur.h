// Blurs of images on the device. Edges repeat.
#pragma once

#include "frame/filter/blur_plan.h"
#include "gpu/image.h"

// Returns a borrowed GB_RGBA32F image of the source's size, or NULL on failure. `sigma` is in the source's pixels.
gb_image *gb_blur(const gb_image *source, double sigma, gb_blur_method method);
// The same, into a 2-D image of the source's size and any format that a kernel can write.
void gb_blur_into(gb_image *destination, const gb_image *source, double sigma, gb_blur_method method);
