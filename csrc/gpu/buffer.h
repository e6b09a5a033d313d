// Buffers: lasting ones, and a stream for what one render needs.
#pragma once

#include <stddef.h>

// A range of a buffer. It is all zeros after a failure.
typedef struct {
    unsigned buffer;
    size_t offset, size;
    void *data; // if it is mapped; write a streamed range before the draw that reads it
} gb_span;

// The binding points of uniform blocks; the shaders repeat these numbers.
typedef enum {
    GB_BLOCK_VIEW,
    GB_BLOCK_FRAME,
    GB_BLOCK_LIGHTS,
    GB_BLOCK_MATERIAL,
    GB_BLOCK_OBJECT,
    GB_BLOCK_SHADOWS,
    GB_BLOCK_INDIRECT,
    GB_BLOCK_TIERS, // the ones from here on belong to one draw or kernel, and a kernel may run in the midst of a draw
    GB_BLOCK_TILES,
} gb_block_binding;

gb_span gb_buffer_create(const void *data, size_t size);
// Its `data` shows what the device has written, once a fence has passed.
gb_span gb_buffer_for_reading(size_t size);
void gb_buffer_destroy(gb_span span);

// Memory that stays valid until the render ends.
gb_span gb_stream(size_t size);
// Gives back the end of the span that was streamed last.
void gb_stream_shrink(gb_span *span, size_t size);
gb_span gb_stream_copy(const void *data, size_t size);

void gb_bind_block(gb_block_binding binding, gb_span span);
