#include "frame/frame.h"

#include "base/error.h"
#include "frame/light/ambient.h"
#include "frame/commands.h"
#include "frame/light/shadow_ranges.h"
#include "frame/named_textures.h"
#include "frame/planes.h"
#include "frame/textures.h"
#include "gpu/placement.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    float main_light_direction[3], time;
    float main_light_color[3], exposure;
    float background[3], picture_height;
    float sh[GB_SH_COUNT][4];
} frame_block;

static const gb_placed_light *first_directional(const gb_frame *frame) {
    for (size_t i = 0; i < frame->light_count; i++)
        if (frame->lights[i].type == GB_LIGHT_DIRECTIONAL) return &frame->lights[i];
    return NULL;
}

static void upload_constants(gb_frame *frame) {
    const gb_settings *settings = frame->settings;
    frame_block block = {
        .main_light_direction = {0, 1, 0}, .time = (float)frame->snapshot->time, .exposure = (float)settings->exposure};
    const gb_placed_light *main_light = first_directional(frame);
    if (main_light) {
        gb_store3(gb_scale(main_light->direction, -1), block.main_light_direction);
        gb_store3(main_light->radiance, block.main_light_color);
    }
    if (!frame->traits.shows_sky)
        gb_store3(isnan(settings->background.x) ? frame->snapshot->scene->background : settings->background,
                  block.background);
    gb_vec3 sh[GB_SH_COUNT];
    gb_ambient_sh(frame, sh);
    for (int i = 0; i < GB_SH_COUNT; i++) gb_store3(sh[i], block.sh[i]);
    frame->constants_hash = gb_hash_bytes(0, &block, sizeof block); // for shadows, which outlast a picture's size
    block.picture_height = (float)gb_picture_height(settings, frame->view.optics.height);
    gb_frame_set_block(frame, GB_BLOCK_FRAME, &block, sizeof block);
}

static void write_defines(gb_frame *frame) {
    const gb_traits *traits = &frame->traits;
    gb_text *defines = &frame->defines;
    if (!frame->view.optics.is_orthographic) gb_text_format(defines, "#define GB_PERSPECTIVE_FRAME\n");
    if (frame->settings->exposure != 1) gb_text_format(defines, "#define GB_EXPOSED\n");
    if (traits->is_packed) gb_text_format(defines, "#define GB_PACKED\n");
    if (traits->has_extras || !traits->is_packed) gb_text_format(defines, "#define GB_HAS_RT3\n");
    if (frame->settings->gbuffer_format == GB_FORMAT_UNITY_LDR) gb_text_format(defines, "#define GB_LDR\n");
    if (gb_uses_shadow_ranges(frame)) gb_text_format(defines, "#define GB_SHADOW_RANGES\n");
    if (frame->settings->background_image) gb_text_format(defines, "#define GB_BACKGROUND_IMAGE\n");
}

bool gb_frame_begin(gb_frame *frame, const gb_optics *optics) {
    gb_optics with_planes = gb_fit_planes(optics, frame->snapshot, frame->settings);
    frame->view = gb_make_view(&with_planes);
    frame->traits = gb_find_traits(frame->snapshot, frame->settings);
    if (gb_takes_cpu_paths(frame)) gb_placement_begin();
    frame->lights = frame->snapshot->lights;
    frame->light_count = frame->snapshot->light_count;
    if (gb_scene_uses_studio(frame->snapshot->scene)) gb_light_studio(frame);
    gb_upload_view(&frame->view);
    frame->blocks[GB_BLOCK_VIEW] = frame->view.block;
    upload_constants(frame);
    write_defines(frame);
    const gb_pixels *background = frame->settings->background_image;
    if (background)
        gb_frame_publish(
            frame, (gb_binding){"gb_background_image", gb_image_of_pixels(frame->renderer, background, true, false)});
    return !gb_failed();
}

void gb_frame_end(gb_frame *frame) {
    gb_forget_named_textures(frame);
    gb_plan_free(frame->plan);
    free(frame->depth_tiles);
    for (int i = 0; i < GB_BUFFER_COUNT; i++) gb_frame_replace(frame, (gb_buffer)i, NULL);
    gb_text_free(&frame->defines);
    gb_text_free(&frame->light_defines);
    gb_text_free(&frame->indirect_defines);
}

void gb_frame_activate(const gb_frame *frame) {
    for (int i = 0; i < GB_BLOCK_TIERS; i++) gb_bind_block((gb_block_binding)i, frame->blocks[i]);
}

void gb_frame_set_block(gb_frame *frame, gb_block_binding binding, const void *data, size_t size) {
    frame->blocks[binding] = gb_stream_copy(data, size);
    gb_bind_block(binding, frame->blocks[binding]);
}

void gb_frame_publish(gb_frame *frame, gb_binding binding) {
    int at = 0;
    while (at < frame->published_count && strcmp(frame->published[at].name, binding.name) != 0) at++;
    if (at == GB_MAX_PUBLISHED) {
        gb_fail(GB_ERROR_STATE, "a frame published too many bindings");
        return;
    }
    frame->published[at] = binding;
    frame->published_count += at == frame->published_count;
}

gb_image *gb_frame_borrow(const gb_frame *frame, gb_format format) {
    return gb_image_borrow((gb_image_desc){format, frame->view.optics.width, frame->view.optics.height});
}

gb_image *gb_frame_replace(gb_frame *frame, gb_buffer buffer, gb_image *image) {
    if (frame->images[buffer] != image) gb_image_return(frame->images[buffer]);
    return frame->images[buffer] = image;
}

gb_image *gb_frame_image(gb_frame *frame, gb_buffer buffer, gb_format format) {
    return frame->images[buffer] ? frame->images[buffer]
                                 : gb_frame_replace(frame, buffer, gb_frame_borrow(frame, format));
}

#define BUFFER_NAME(NAME, name) #name,

const char *gb_buffer_name(const gb_settings *settings, gb_buffer buffer) {
    static const char *const names[] = {GB_BUFFERS(BUFFER_NAME)};
    return buffer < GB_FIRST_USER_BUFFER ? names[buffer] : gb_user_buffer_name(settings, buffer);
}
