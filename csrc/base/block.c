#include "base/block.h"

#include "base/map.h"
#include "base/memory.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { CHUNK = 1024 };

static void free_data(gb_object *object) {
    free(((gb_block *)object)->array.data);
}

static const gb_class block_class = {.kind = "array", .size = sizeof(gb_block), .finish = free_data};

size_t gb_dtype_size(gb_dtype dtype) {
    static const size_t sizes[] = {
        [GB_FLOAT32] = 4, [GB_FLOAT64] = 8, [GB_INT32] = 4, [GB_INT64] = 8, [GB_UINT8] = 1, [GB_BOOL] = 1};
    return sizes[dtype];
}

size_t gb_array_length(const gb_array *array) {
    size_t length = 1;
    for (int i = 0; i < array->ndim; i++) length *= array->shape[i];
    return length;
}

size_t gb_array_bytes(const gb_array *array) {
    return gb_array_length(array) * gb_dtype_size(array->dtype);
}

#define READ_AS(type)                                                                              \
    for (size_t i = 0; i < count; i++) values[i] = (double)((const type *)array->data)[first + i]; \
    return

void gb_array_read(const gb_array *array, size_t first, size_t count, double *values) {
    switch (array->dtype) {
    case GB_FLOAT32:
        READ_AS(float);
    case GB_FLOAT64:
        READ_AS(double);
    case GB_INT32:
        READ_AS(int32_t);
    case GB_INT64:
        READ_AS(int64_t);
    default:
        READ_AS(uint8_t);
    }
}

gb_block *gb_block_new(const gb_array *layout) {
    gb_block *block = gb_object_new(&block_class);
    if (!block) return NULL;
    block->base.is_frozen = block->is_finite = block->is_whole = true;
    block->array = *layout;
    block->array.data = gb_allocate_raw(gb_array_length(layout), gb_dtype_size(layout->dtype));
    if (block->array.data) return block;
    gb_release(&block->base);
    return NULL;
}

static void measure(gb_block *block, const double *values, size_t count) {
    double low = block->low, high = block->high;
    bool all_finite = true;
    for (size_t i = 0; i < count; i++) {
        if (fabs(values[i]) <= DBL_MAX) {
            low = GB_MIN(low, values[i]);
            high = GB_MAX(high, values[i]);
        } else {
            all_finite = false;
        }
    }
    block->low = low, block->high = high;
    block->is_finite &= all_finite;
}

static void write_chunk(gb_block *block, size_t first, const double *values, size_t count) {
    if (block->array.dtype == GB_FLOAT64) memcpy((double *)block->array.data + first, values, count * sizeof *values);
    if (block->array.dtype == GB_FLOAT32)
        for (size_t i = 0; i < count; i++) ((float *)block->array.data)[first + i] = (float)values[i];
    if (block->array.dtype != GB_INT32) return;
    bool whole = true;
    for (size_t i = 0; i < count; i++) {
        int32_t value = fabs(values[i]) <= INT32_MAX ? (int32_t)values[i] : 0;
        whole &= value == values[i];
        ((int32_t *)block->array.data)[first + i] = value;
    }
    block->is_whole &= whole;
}

gb_block *gb_block_convert(const gb_array *source, gb_dtype dtype) {
    gb_array layout = *source;
    layout.dtype = dtype;
    gb_block *block = gb_block_new(&layout);
    size_t length = gb_array_length(source);
    if (!block || !length) return block;
    if (dtype == GB_UINT8) {
        memcpy(block->array.data, source->data, length);
        return block;
    }
    block->low = INFINITY, block->high = -INFINITY;
    for (size_t first = 0; first < length; first += CHUNK) {
        double values[CHUNK];
        size_t count = GB_MIN(CHUNK, length - first);
        gb_array_read(source, first, count, values);
        measure(block, values, count);
        write_chunk(block, first, values, count);
    }
    return block;
}

gb_block *gb_block_from_text(const char *text) {
    gb_block *block = gb_block_convert(&(gb_array){GB_UINT8, 1, {strlen(text) + 1}, (char *)text}, GB_UINT8);
    if (block) block->hash = gb_hash_text(0, text);
    return block;
}
