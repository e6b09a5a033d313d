// Brings 2-D images to the host in the form in which they are stored.
#pragma once

#include "gpu/image.h"

// Starts a copy into mapped memory and does not wait for it. The functions below then read that copy, so the image must
// not be drawn into until it is borrowed anew.
void gb_readback_start(gb_image *image);
void gb_readback_forget(gb_image *image);

size_t gb_readback_texel_bytes(const gb_image *image);
// How many rows are best read at a time.
int gb_readback_band(const gb_image *image);
// Waits for some rows. They are in the mapped copy if there is one, and otherwise in `spare`.
const void *gb_readback_rows(const gb_image *image, int first_row, int rows, void *spare);
// The same, in memory that stays with the image, since new pages would cost more than the copy. NULL on failure.
const void *gb_readback_view(gb_image *image, int first_row, int rows);
// Reads `channels` neighbouring channels of every row.
void gb_image_read_channels(gb_image *image, int first_channel, int channels, void *data);
