// Every output, declared once: its array, the buffers that it needs, and how it is got from them.
#pragma once

#include "frame/output/unpack.h"

// It is read from `stored`, or by `read`, or from `parts` where the layout allows, or else by running `glsl`.
struct gb_output {
    const char *name;
    gb_dtype dtype;
    int channels; // 1 has no channel axis
    gb_buffers needs;
    const char *glsl;  // its value at a covered pixel, in terms of passes/export.comp's variables
    const char *empty; // elsewhere; NULL is zero
    struct {
        bool is_set;
        gb_buffer buffer;
        int first_channel;
    } stored;
    struct {
        gb_part first, fourth; // its first three channels follow one another
        float empty;
    } parts;
    void (*read)(gb_reader *reader, void *destination);
    // NULL if these settings produce it; otherwise the setting to add.
    const char *(*lacks)(const gb_settings *settings);
    // For those whose shape is not the picture's. They are left out of "all".
    gb_array (*layout)(const gb_settings *settings);
    // For those that "all" has for some scenes only.
    bool (*is_of_interest)(const gb_snapshot *snapshot);
};

// It ends at one with no name.
extern const gb_output gb_outputs[];
enum { GB_MAX_OUTPUTS = 48 };

const gb_output *gb_find_output(const char *name);
gb_array gb_output_layout(const gb_output *output, const gb_settings *settings, const gb_optics *optics);
// Runs an output's GLSL into a borrowed image of that format.
gb_image *gb_export(gb_frame *frame, const gb_output *output, gb_format format);

// Brings a finished frame's outputs to the host, each once. Start with the frame, and set `data` where the caller has
// memory for an output.
struct gb_reader {
    gb_frame *frame;
    // `flow` needs these two. The camera is the caller's, with its lens.
    const struct gb_motion *motion;
    const gb_camera *camera;
    void *data[GB_MAX_OUTPUTS];
    bool is_read[GB_MAX_OUTPUTS], is_owned[GB_MAX_OUTPUTS];
};

// The buffers whose images the host reads to make an output.
gb_buffers gb_buffers_read_back(const gb_frame *frame, const gb_output *output);
// The output's array; NULL on failure.
const void *gb_read_output(gb_reader *reader, const char *name);
void gb_reader_free(gb_reader *reader);

// What `depth_normals` divides depth by.
double gb_depth_scale(const gb_optics *optics, gb_box bounds);
