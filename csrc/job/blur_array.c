// Blurs an array on a renderer's device.
#include "gpu/readback.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/vectorised.h"
#include "frame/filter/blur.h"
#include "frame/filter/blur_host.h"
#include "frame/renderer.h"
#include "gpu/gpu.h"
#include "scene/maxima.h"

#include <float.h>
#include <math.h>
#include <string.h>

typedef struct {
    const gb_array *image;
    void *result;
    int channels;
    double sigma;
    gb_blur_method method;
} request;

static bool find_method(const char *name, gb_blur_method *method) {
    static const char *const names[] = {GB_BLUR_METHOD_NAMES};
    for (*method = 0; *method < GB_COUNT(names); ++*method)
        if (!strcmp(name, names[*method])) return true;
    return gb_fail(GB_ERROR_VALUE, "method must be 'gaussian', 'box', 'mip' or 'kawase', not '%.100s'", name);
}

GB_VECTORISED static bool all_finite(const float *values, size_t count) {
    int bad = 0;
    for (size_t i = 0; i < count; i++) bad |= !(fabsf(values[i]) <= FLT_MAX);
    return !bad;
}

static bool check_image(const gb_array *image) {
    const size_t *shape = image->shape;
    if (image->dtype != GB_FLOAT32 && image->dtype != GB_UINT8)
        return gb_fail(GB_ERROR_TYPE, "image must be float32 or uint8");
    if (image->ndim != 2 && image->ndim != 3)
        return gb_fail(GB_ERROR_VALUE, "image must have shape (H, W) or (H, W, C), but it has %d axes", image->ndim);
    if (image->ndim == 3 && (shape[2] < 1 || shape[2] > 4))
        return gb_fail(GB_ERROR_VALUE, "image must have 1 to 4 channels on its last axis, not %zu", shape[2]);
    if (!shape[0] || !shape[1] || GB_MAX(shape[0], shape[1]) > GB_MAX_IMAGE_SIDE ||
        shape[0] * shape[1] > GB_MAX_IMAGE_PIXELS)
        return gb_fail(GB_ERROR_VALUE, "image must have sides of 1 to %d and at most %d pixels, not %zu rows of %zu",
                       GB_MAX_IMAGE_SIDE, GB_MAX_IMAGE_PIXELS, shape[0], shape[1]);
    if (image->dtype == GB_FLOAT32 && !all_finite(image->data, gb_array_length(image)))
        return gb_fail(
            GB_ERROR_VALUE,
            "image holds NaN or infinity, which a blur would spread; replace them first, as np.nan_to_num does");
    return true;
}

static gb_format format_for(gb_dtype dtype, int channels) {
    if (dtype == GB_UINT8) return channels == 1 ? GB_R8 : GB_RGBA8;
    return gb_float_format(channels);
}

static void run(void *argument) {
    const request *asked = argument;
    const gb_array *image = asked->image;
    if (gb_gpu_is_software() && asked->method != GB_BLUR_KAWASE) {
        gb_blur_on_host(image, gb_plan_blur(asked->sigma, asked->method), asked->result);
        return;
    }
    gb_image_desc desc = {format_for(image->dtype, asked->channels), (int)image->shape[1], (int)image->shape[0]};
    gb_image *source = gb_image_borrow(desc), *blurred = gb_image_borrow(desc);
    gb_image_write(source, image->dtype, asked->channels, image->data);
    gb_blur_into(blurred, source, asked->sigma, asked->method);
    gb_image_read_channels(blurred, 0, asked->channels, asked->result);
}

bool gb_blur_array(gb_renderer *renderer, const gb_array *image, double sigma, const char *method, void *result) {
    if (!(sigma >= 0 && sigma <= DBL_MAX))
        return gb_fail(GB_ERROR_VALUE, "sigma must be a finite number of pixels, 0 or more, not %g", sigma);
    request asked = {image, result, image->ndim == 3 ? (int)image->shape[2] : 1, sigma};
    return find_method(method, &asked.method) && check_image(image) && gb_renderer_run(renderer, run, &asked, NULL);
}
