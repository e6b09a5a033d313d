// Vector code that is chosen at run time.
#pragma once

#include <stdlib.h> // for __GLIBC__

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

GB_INLINE void gb_prefetch(const void *start, size_t size) {
    for (size_t offset = 0; offset < size; offset += 64) __builtin_prefetch((const char *)start + offset);
}
