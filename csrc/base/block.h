// Immutable arrays and strings.
#pragma once

#include "base/object.h"

typedef struct {
    gb_object base;
    gb_array array;
    double low, high; // the range of the finite values; not measured for uint8 that stays uint8
    bool is_finite;
    bool is_whole; // only measured when stored as integers
    uint64_t hash; // of the contents; text only
} gb_block;

size_t gb_dtype_size(gb_dtype dtype);
// Reads `count` elements from `first` on, whatever their type.
void gb_array_read(const gb_array *array, size_t first, size_t count, double *values);

// A block whose maker fills it before anyone else sees it.
gb_block *gb_block_new(const gb_array *layout);
gb_block *gb_block_convert(const gb_array *source, gb_dtype dtype);
gb_block *gb_block_from_text(const char *text);

// These take NULL.
static inline const char *gb_chars(const gb_block *text) {
    return text ? text->array.data : NULL;
}

static inline size_t gb_rows(const gb_block *block) {
    return block ? block->array.shape[0] : 0;
}

static inline uint64_t gb_content_hash(const gb_block *text) {
    return text ? text->hash : 0;
}
