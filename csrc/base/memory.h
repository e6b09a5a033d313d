// Allocation that reports its own failure.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#define GB_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define GB_MIN(a, b) ((a) < (b) ? (a) : (b))
#define GB_MAX(a, b) ((a) > (b) ? (a) : (b))

// Zeroed memory for `count` items; release it with free. NULL only on failure.
void *gb_allocate(size_t count, size_t size);
// The same, with undefined contents.
void *gb_allocate_raw(size_t count, size_t size);

// Makes room for `needed` items in the array that `items` points to.
bool gb_reserve(void *items, size_t *capacity, size_t needed, size_t size);
