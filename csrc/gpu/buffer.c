#include "gpu/buffer.h"

#include "base/error.h"
#include "base/memory.h"
#include "gpu/gpu.h"
#include "gpu/state.h"

#include <string.h>

enum { CHUNK_BYTES = 2 << 20 };

typedef struct gb_stream_chunk {
    gb_span whole;
    size_t used;
    struct gb_stream_chunk *next;
} chunk;

static gb_span create(const void *data, size_t size, GLbitfield flags) {
    gb_span span = {.size = size};
    if (gb_failed()) return (gb_span){0};
    glCreateBuffers(1, &span.buffer);
    glNamedBufferStorage(span.buffer, (GLsizeiptr)size, data, flags);
    if (flags) span.data = glMapNamedBufferRange(span.buffer, 0, (GLsizeiptr)size, flags & ~GL_CLIENT_STORAGE_BIT);
    if (gb_gpu_check("making a buffer")) return span;
    gb_buffer_destroy(span);
    return (gb_span){0};
}

gb_span gb_buffer_create(const void *data, size_t size) {
    return create(data, size, 0);
}

gb_span gb_buffer_for_reading(size_t size) {
    return create(NULL, size, GL_MAP_READ_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT | GL_CLIENT_STORAGE_BIT);
}

void gb_buffer_destroy(gb_span span) {
    if (span.buffer) glDeleteBuffers(1, &span.buffer);
}

static chunk *new_chunk(size_t size) {
    gb_span whole =
        create(NULL, GB_MAX(size, CHUNK_BYTES), GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT);
    chunk *made = whole.data ? gb_allocate(1, sizeof *made) : NULL;
    if (made)
        made->whole = whole;
    else
        gb_buffer_destroy(whole);
    return made;
}

static size_t aligned(size_t offset) {
    size_t alignment = GB_MAX((size_t)gb_gpu.block_alignment, 16);
    return (offset + alignment - 1) / alignment * alignment;
}

// The chunk that is being filled is kept first in the list.
gb_span gb_stream(size_t size) {
    chunk **link = &gb_gpu.stream;
    while (*link && (*link)->used + size > (*link)->whole.size) link = &(*link)->next;
    if (gb_failed() || (!*link && !(*link = new_chunk(size)))) return (gb_span){0};
    chunk *current = *link;
    *link = current->next;
    current->next = gb_gpu.stream;
    gb_gpu.stream = current;
    gb_span span = {current->whole.buffer, current->used, size, (char *)current->whole.data + current->used};
    current->used = aligned(span.offset + size);
    return span;
}

void gb_stream_shrink(gb_span *span, size_t size) {
    span->size = size;
    gb_gpu.stream->used = aligned(span->offset + size + 1); // a chunk that was needed at all is kept
}

gb_span gb_stream_copy(const void *data, size_t size) {
    gb_span span = gb_stream(size);
    if (span.data) memcpy(span.data, data, size);
    return span;
}

void gb_stream_recycle(bool everything) {
    for (chunk **link = &gb_gpu.stream; *link;) {
        chunk *current = *link;
        if (current->used && !everything) {
            current->used = 0;
            link = &current->next;
        } else {
            *link = current->next;
            gb_buffer_destroy(current->whole);
            free(current);
        }
    }
}

void gb_bind_block(gb_block_binding binding, gb_span span) {
    if (span.size)
        glBindBufferRange(GL_UNIFORM_BUFFER, binding, span.buffer, (GLintptr)span.offset, (GLsizeiptr)span.size);
}
