// Blurs of arrays without a device. A software device takes longer to copy an image in and out than this does to blur.
#pragma once

#include "frame/filter/blur_plan.h"
#include "gbuffer.h"

// `image` is float32 or uint8, and `result` is like it. The plan must not be Kawase's, whose taps are not separable.
void gb_blur_on_host(const gb_array *image, gb_blur_plan plan, void *result);
