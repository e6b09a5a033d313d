// Shares a loop among a few threads that live only as long as it does.
#pragma once

#include <stddef.h>

// It must not call GL. If it fails, so does the loop.
typedef void (*gb_piece_task)(const void *context, size_t first, size_t end);

// Covers 0 to `count` with pieces of that size, in any order. A piece should take about as long as starting a thread.
void gb_share(size_t count, size_t piece, gb_piece_task task, const void *context);
// Over an image's rows, for tasks that take a few nanoseconds a pixel.
void gb_share_rows(int width, int height, gb_piece_task task, const void *context);
