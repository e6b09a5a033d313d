// Anti-aliasing by averaging frames that are shifted by fractions of a pixel.
#pragma once

#include "frame/frame.h"

typedef struct {
    int count;
    int modulus, generator;       // of the lattice that the samples lie on
    gb_image *radiance, *display; // running means, before and after the tone curve; NULL if not wanted
} gb_average;

// `buffers` holds GB_HDR, GB_COLOR or both. gb_average_end must follow whatever happens.
gb_average gb_average_begin(int count, gb_buffers buffers, const gb_optics *optics);
// The camera of one sample, in a square of `span` pixels.
gb_optics gb_sample_optics(const gb_average *average, const gb_optics *optics, double span, int index);
// Takes in a frame's GB_HDR. With the last sample, the frame's own buffers become the averages.
void gb_average_add(gb_average *average, gb_frame *frame, int index);
void gb_average_end(gb_average *average);
