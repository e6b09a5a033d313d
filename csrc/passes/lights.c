// Uploads the lights: the unrolled ones as a block, and those of the rest that reach the picture as texels.
#include "base/memory.h"
#include "frame/light/light_set.h"
#include "passes/passes.h"

typedef struct {
    gb_packed_light light;
    float center[3], radius; // a sphere around all that it reaches, in view space
} tiled_light;

static gb_access access(const gb_frame *frame, GB_NO_DATA) {
    (void)frame;
    return (gb_access){.writes = GB_BIT(GB_LIGHTS)};
}

// The smallest sphere around a point light's range or a spot light's cone.
static double bounding_sphere(const gb_placed_light *light, gb_vec3 *center) {
    *center = light->position;
    if (light->type != GB_LIGHT_SPOT || isinf(light->range)) return light->range;
    double cosine = light->cos_outer;
    bool is_narrow = 2 * cosine * cosine > 1;
    double along = light->range * (is_narrow ? 0.5 / cosine : cosine);
    *center = gb_add(*center, gb_scale(light->direction, along));
    return is_narrow ? along : light->range * sqrt(1 - cosine * cosine);
}

static size_t pack_visible(const gb_frame *frame, size_t first, tiled_light *packed) {
    gb_mat4 to_view = gb_affine_inverse(&frame->view.optics.pose);
    size_t count = 0;
    for (const gb_placed_light *light = frame->lights + first; light < frame->lights + frame->light_count; light++) {
        gb_vec3 center;
        double radius = fmin(bounding_sphere(light, &center) * 1.001, GB_HUGE);
        gb_vec3 reach = {radius, radius, radius};
        if (radius < GB_HUGE &&
            !gb_view_may_see(&frame->view, (gb_box){gb_sub(center, reach), gb_add(center, reach)}, 0, false))
            continue;
        packed[count] = (tiled_light){gb_pack_light(light, frame->view.eye), .radius = (float)radius};
        gb_store3(gb_transform_point(&to_view, center), packed[count++].center);
    }
    return count;
}

static void upload_tiled(gb_frame *frame, size_t first) {
    enum { TEXELS_EACH = sizeof(tiled_light) / 16 };
    tiled_light *packed = gb_allocate(frame->light_count, sizeof *packed);
    if (!packed) return;
    frame->tiled_light_count = pack_visible(frame, first, packed);
    gb_image *texels =
        gb_image_borrow((gb_image_desc){GB_RGBA32F, (int)frame->light_count * TEXELS_EACH, .type = GB_TEXELS});
    gb_image_write(texels, GB_FLOAT32, 4, packed);
    gb_frame_replace(frame, GB_LIGHTS, texels);
    gb_text_format(&frame->light_defines, "#define GB_TILED_LIGHTS\n");
    free(packed);
}

static void run(gb_frame *frame, GB_NO_DATA) {
    size_t unrolled = gb_unrolled_light_count(frame);
    frame->blocks[GB_BLOCK_LIGHTS] = gb_stream_lights(frame, frame->lights, unrolled, &frame->light_defines);
    if (unrolled < frame->light_count) upload_tiled(frame, unrolled);
}

const gb_pass gb_lights_pass = {"lights", GB_STAGE_LIGHTING, access, run};
