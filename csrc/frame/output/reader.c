// Gets outputs out of a frame's buffers.
#include "gpu/readback.h"
#include "base/error.h"
#include "base/memory.h"
#include "frame/coverage.h"
#include "frame/output/outputs.h"

gb_image *gb_export(gb_frame *frame, const gb_output *output, gb_format format) {
    gb_text defines = {0};
    gb_text_format(&defines, "#define GB_VALUE %s\n#define GB_EMPTY %s\n%s", output->glsl,
                   output->empty ? output->empty : "0",
                   format == GB_R32I   ? "#define GB_SIGNED"
                   : format == GB_R8UI ? "#define GB_UNSIGNED"
                                       : "");
    gb_image *image = gb_frame_borrow(frame, format);
    bool is_occluded = output->needs & GB_BIT(GB_AMBIENT_OCCLUSION) && frame->settings->ssao;
    const gb_kernel kernel = {"passes/export.comp",
                              {defines.chars,
                               output->needs & GB_BIT(GB_INDIRECT) ? frame->indirect_defines.chars : NULL,
                               is_occluded ? "#define GB_SCREEN_OCCLUSION" : NULL},
                              .bindings = {{"gb_destination", image}}};
    if (output->stored.is_set)
        gb_run_kernel(frame, &kernel);
    else
        gb_run_kernel_where_covered(frame, &kernel, (gb_short_cuts){{image}});
    gb_text_free(&defines);
    return image;
}

static gb_format export_format(const gb_output *output) {
    if (output->dtype != GB_FLOAT32) return output->dtype == GB_INT32 ? GB_R32I : GB_R8UI;
    return gb_float_format(output->channels);
}

static void read_into(gb_reader *reader, const gb_output *output, void *destination) {
    if (output->read) {
        output->read(reader, destination);
    } else if (gb_can_unpack(reader->frame, output)) {
        gb_unpack_outputs(reader);
    } else if (output->stored.is_set) {
        gb_image *image = reader->frame->images[output->stored.buffer];
        if (!image) gb_fail(GB_ERROR_STATE, "no pass made the output '%s'", output->name);
        gb_image_read_channels(image, output->stored.first_channel, output->channels, destination);
    } else {
        gb_image *image = gb_export(reader->frame, output, export_format(output));
        gb_image_read_channels(image, 0, output->channels, destination);
        gb_image_return(image);
    }
}

gb_buffers gb_buffers_read_back(const gb_frame *frame, const gb_output *output) {
    if (gb_can_unpack(frame, output)) return gb_unpacked_buffers(frame, output);
    if (!output->read && !output->stored.is_set) return 0;
    return output->needs & ~(frame->traits.is_packed ? 0 : GB_SURFACE);
}

const void *gb_read_output(gb_reader *reader, const char *name) {
    const gb_output *output = gb_find_output(name);
    ptrdiff_t index = output - gb_outputs;
    if (!reader->data[index]) {
        gb_array layout = gb_output_layout(output, reader->frame->settings, &reader->frame->view.optics);
        reader->data[index] = gb_allocate_raw(gb_array_bytes(&layout), 1);
        reader->is_owned[index] = true;
    }
    if (!reader->is_read[index] && !gb_failed()) read_into(reader, output, reader->data[index]);
    reader->is_read[index] = true;
    return gb_failed() ? NULL : reader->data[index];
}

void gb_reader_free(gb_reader *reader) {
    for (int i = 0; i < GB_MAX_OUTPUTS; i++)
        if (reader->is_owned[i]) free(reader->data[i]);
}
