// The outputs that tie a pixel to a place on the caller's own geometry. The host works them out from depth and the
// primitive, so asking for them changes nothing about how the frame is drawn.
#pragma once

#include "frame/output/outputs.h"

void gb_read_barycentric(gb_reader *reader, void *destination);
void gb_read_flow(gb_reader *reader, void *destination);
