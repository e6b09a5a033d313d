// Reads the packed G-buffer and the label buffers on the host. One sweep over their texels fills every output that is
// made of them, in a fraction of the time that a kernel and a read-back for each would take.
#pragma once

#include "frame/frame.h"

typedef struct gb_reader gb_reader;
typedef struct gb_output gb_output;

// The values that outputs are made of. A vector takes as many numbers as it has components.
typedef enum {
    GB_NO_PART,
    GB_PART_NORMAL,
    GB_PART_ENCODED_NORMAL = GB_PART_NORMAL + 3,
    GB_PART_VIEW_NORMAL = GB_PART_ENCODED_NORMAL + 3,
    GB_PART_OPENCV_NORMAL = GB_PART_VIEW_NORMAL + 3,
    GB_PART_DIFFUSE = GB_PART_OPENCV_NORMAL + 3,
    GB_PART_SPECULAR = GB_PART_DIFFUSE + 3,
    GB_PART_ROUGHNESS = GB_PART_SPECULAR + 3,
    GB_PART_SMOOTHNESS,
    GB_PART_STENCIL,
    GB_PART_ONE,
    GB_PART_EMISSION,
    GB_PART_OCCLUSION = GB_PART_EMISSION + 3,
    GB_PART_TRIANGLE, // from here on, labels
    GB_PART_UV = GB_PART_TRIANGLE + 2,
    GB_PART_LOCAL = GB_PART_UV + 2,
    GB_PART_FACE = GB_PART_LOCAL + 4,
    GB_PART_COUNT = GB_PART_FACE + 4,
} gb_part;

bool gb_can_unpack(const gb_frame *frame, const gb_output *output);
// Those that unpacking this output reads.
gb_buffers gb_unpacked_buffers(const gb_frame *frame, const gb_output *output);
// Fills every such output that the reader has memory for and has not read yet.
void gb_unpack_outputs(gb_reader *reader);
