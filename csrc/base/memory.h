// Allocation that reports its own failure.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#define GB_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define GB_MIN(a, b) ((a) < (b) ? (a) : (b))
#define GB_MAX(a, b) ((a) > (b) ? (a) : (b))

// Compiles a loop twice and lets the loader choose, so that one binary runs on any x86-64.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define GB_VECTORISED __attribute__((target_clones("avx2", "default")))
// For long runs of arithmetic on floats, which gain from a third copy.
#define GB_WIDELY_VECTORISED __attribute__((target_clones("avx512f", "avx2", "default"), optimize("fp-contract=fast")))
#else
#define GB_VECTORISED
#define GB_WIDELY_VECTORISED
#endif
// Helpers of such a loop must be inlined to be compiled with it.
#define GB_INLINE static inline __attribute__((always_inline))

// Zeroed memory for `count` items; release it with free. NULL only on failure.
void *gb_allocate(size_t count, size_t size);
// The same, with undefined contents.
void *gb_allocate_raw(size_t count, size_t size);

// Makes room for `needed` items in the array that `items` points to.
bool gb_reserve(void *items, size_t *capacity, size_t needed, size_t size);
