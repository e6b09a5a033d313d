#include "frame/named_textures.h"

#include "base/error.h"
#include "base/memory.h"
#include "frame/commands.h"
#include "frame/output/outputs.h"
#include "gpu/reflect.h"

#include <string.h>

typedef struct {
    const void *original; // an output or an image; NULL if it is only kept
    gb_image *image;
} step_copy;

struct gb_named_texture {
    gb_buffers pending, written;
    step_copy *copies;
    size_t count, capacity;
};

static bool is_produced(const gb_settings *settings, const gb_output *output) {
    return !output->layout && !(output->lacks && output->lacks(settings));
}

gb_buffers gb_name_reads(const gb_settings *settings, const char *name) {
    const gb_output *output = gb_find_output(name);
    if (output) return is_produced(settings, output) ? output->needs : 0;
    gb_buffer buffer = gb_find_user_buffer(settings, name);
    return buffer == GB_BUFFER_COUNT ? 0 : GB_BIT(buffer);
}

gb_buffers gb_glsl_reads(const gb_settings *settings, const char *source, const gb_list *uniforms) {
    gb_buffers reads = 0;
    if (!source || !strstr(source, "sampler2D")) return 0;
    for (gb_glsl_scan scan = {.cursor = source}; gb_glsl_next_uniform(&scan);)
        if (strstr(scan.type, "sampler2D") && !gb_find_uniform(uniforms, scan.name))
            reads |= gb_name_reads(settings, scan.name);
    return reads;
}

gb_buffers gb_material_reads(const gb_settings *settings, const gb_material *material) {
    gb_buffers reads = 0;
    for (int i = 0; i < GB_HOOK_COUNT; i++)
        reads |= gb_glsl_reads(settings, gb_chars(material->hooks[i]), &material->uniforms);
    return reads;
}

void gb_open_named_textures(gb_frame *frame, gb_buffers pending, gb_buffers written) {
    gb_forget_named_textures(frame);
    frame->named_textures = gb_allocate(1, sizeof *frame->named_textures);
    if (frame->named_textures) *frame->named_textures = (struct gb_named_texture){pending, written};
}

void gb_forget_named_textures(gb_frame *frame) {
    struct gb_named_texture *step = frame->named_textures;
    if (!step) return;
    for (size_t i = 0; i < step->count; i++) gb_image_return(step->copies[i].image);
    free(step->copies);
    free(step);
    frame->named_textures = NULL;
}

static gb_image *keep(gb_frame *frame, const void *original, gb_image *image) {
    struct gb_named_texture *step = frame->named_textures;
    if (step && image && gb_reserve(&step->copies, &step->capacity, step->count + 1, sizeof *step->copies))
        step->copies[step->count++] = (step_copy){original, image};
    return image;
}

gb_image *gb_keep_for_step(gb_frame *frame, gb_image *image) {
    return keep(frame, NULL, image);
}

static const gb_image *find_copy(const gb_frame *frame, const void *original, gb_format format) {
    const struct gb_named_texture *step = frame->named_textures;
    for (const step_copy *copy = step->copies; copy < step->copies + step->count; copy++)
        if (copy->original == original && copy->image->desc.format == format) return copy->image;
    return NULL;
}

bool gb_has_named_texture(const gb_frame *frame, const char *name) {
    gb_buffers reads = gb_name_reads(frame->settings, name);
    return reads && frame->named_textures && !(reads & frame->named_textures->pending);
}

static const char *advice_for(gb_buffers missing) {
    if (missing >= GB_BIT(GB_FIRST_USER_BUFFER)) return "the command that makes it must come earlier";
    if (missing & GB_BIT(GB_COLOR)) return "tone mapping comes after every event, so use 'hdr'";
    if (missing & (GB_BIT(GB_REFLECTION) | GB_BIT(GB_REFLECTION_HIT))) return "it is there from after_reflections on";
    if (missing & GB_BIT(GB_HDR)) return "commands have it from after_lighting on, and so do forward materials";
    return "commands have it from after_gbuffer on, and so do materials that are transparent or have forward=True";
}

bool gb_require_named_texture(const gb_frame *frame, const char *name) {
    if (gb_has_named_texture(frame, name)) return true;
    const gb_output *output = gb_find_output(name);
    if (output && output->lacks && output->lacks(frame->settings))
        return gb_fail(GB_ERROR_VALUE, "the buffer '%s' needs %s", name, output->lacks(frame->settings));
    gb_buffers reads = gb_name_reads(frame->settings, name);
    if (!reads)
        return gb_fail(GB_ERROR_VALUE,
                       "'%s' is neither an output nor a texture that a command makes; if it is a sampler of your "
                       "own, give it an image in uniforms",
                       name);
    return gb_fail(GB_ERROR_VALUE, "'%s' does not exist yet where it is used; %s", name, advice_for(reads));
}

static gb_format format_of(gb_dtype dtype, int channels) {
    if (dtype == GB_INT32) return GB_R32I;
    if (dtype != GB_FLOAT32) return channels == 1 ? GB_R8UI : GB_RGBA8;
    return gb_float_format(channels);
}

gb_image *gb_image_of_array(const gb_array *array) {
    int channels = array->ndim > 2 ? (int)array->shape[2] : 1;
    gb_image *image =
        gb_image_borrow((gb_image_desc){format_of(array->dtype, channels), (int)array->shape[1], (int)array->shape[0]});
    gb_image_write(image, array->dtype, channels, array->data);
    return image;
}

// For the outputs that only the host can work out.
static gb_image *round_trip(gb_frame *frame, const gb_output *output) {
    gb_reader reader = {frame};
    gb_array array = gb_output_layout(output, frame->settings, &frame->view.optics);
    array.data = (void *)gb_read_output(&reader, output->name);
    gb_image *image = gb_image_of_array(&array);
    gb_reader_free(&reader);
    return image;
}

static bool fail_sampler_type(const gb_slot *slot, const char *types) {
    return gb_fail(GB_ERROR_SHADER, "declare '%s' as a %s", slot->name, types);
}

static const gb_image *image_of_output(gb_frame *frame, const gb_output *output, const gb_slot *slot) {
    gb_format format = format_of(GB_FLOAT32, output->channels);
    if (slot->is_integer) {
        format = gb_is_unsigned_sampler(slot) ? GB_R8UI : GB_R32I;
        if (output->dtype == GB_FLOAT32 || !output->glsl) fail_sampler_type(slot, "sampler2D");
        if (output->dtype == GB_INT32 && format == GB_R8UI) fail_sampler_type(slot, "sampler2D or isampler2D");
    }
    const gb_image *copy = find_copy(frame, output, format);
    if (copy || gb_failed()) return copy;
    return keep(frame, output, output->glsl ? gb_export(frame, output, format) : round_trip(frame, output));
}

// A step must not sample an image that it draws into.
static const gb_image *image_of_buffer(gb_frame *frame, gb_buffer buffer) {
    const gb_image *image = frame->images[buffer];
    if (!image || !(frame->named_textures->written & GB_BIT(buffer))) return image;
    const gb_image *earlier = find_copy(frame, image, image->desc.format);
    if (earlier) return earlier;
    gb_image *copy = keep(frame, image, gb_image_borrow(image->desc));
    gb_image_copy(image, 0, copy, 0);
    gb_image_mipmap(copy);
    return copy;
}

// Light is filtered. Geometry is not, since a mean of two surfaces' depths or ids belongs to neither.
bool gb_bind_named_texture(gb_frame *frame, const gb_slot *slot, gb_binding *binding) {
    if (!gb_require_named_texture(frame, slot->name)) return false;
    const gb_output *output = gb_find_output(slot->name);
    bool is_light = !output || !strcmp(slot->name, "hdr");
    if (slot->image_type != GB_2D || (is_light && slot->is_integer)) return fail_sampler_type(slot, "sampler2D");
    binding->image = is_light
                         ? image_of_buffer(frame, output ? GB_HDR : gb_find_user_buffer(frame->settings, slot->name))
                         : image_of_output(frame, output, slot);
    binding->sampling = (gb_sampling){is_light, binding->image && binding->image->desc.levels > 1};
    return !gb_failed();
}
