// The outputs that the host works out from others. It is faster than another pass, and can use double precision.
#pragma once

#include "frame/output/outputs.h"

void gb_read_depth(gb_reader *reader, void *destination);
void gb_read_distance(gb_reader *reader, void *destination);
void gb_read_mask(gb_reader *reader, void *destination);
void gb_read_position(gb_reader *reader, void *destination);
void gb_read_depth_normals(gb_reader *reader, void *destination);
