#include "base/memory.h"

#include "base/error.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

static void *checked(void *memory, size_t count, size_t size) {
    if (!memory)
        gb_fail(GB_ERROR_MEMORY, "out of memory: could not allocate %.1f MB", (double)count * (double)size / 1e6);
    return memory;
}

static void *resize(void *memory, size_t count, size_t size) {
    bool fits = size == 0 || count <= PTRDIFF_MAX / size;
    return checked(fits ? realloc(memory, GB_MAX(count * size, 1)) : NULL, count, size);
}

void *gb_allocate(size_t count, size_t size) {
    return checked(calloc(GB_MAX(count, 1), size), count, size);
}

// Faulting a large block in by small pages can take longer than filling it. The kernel may ignore the advice.
static void prefer_huge_pages(char *memory, size_t bytes) {
    enum { HUGE_PAGE = 2 << 20 };
    size_t skipped = -(uintptr_t)memory % HUGE_PAGE;
    if (bytes >= skipped + HUGE_PAGE)
        madvise(memory + skipped, (bytes - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}

void *gb_allocate_raw(size_t count, size_t size) {
    void *memory = resize(NULL, count, size);
    if (memory) prefer_huge_pages(memory, count * size);
    return memory;
}

bool gb_reserve(void *items, size_t *capacity, size_t needed, size_t size) {
    if (needed <= *capacity) return true;
    size_t grown = GB_MAX(needed, *capacity * 2);
    void *memory;
    memcpy(&memory, items, sizeof memory);
    memory = resize(memory, grown, size);
    if (!memory) return false;
    memcpy(items, &memory, sizeof memory);
    *capacity = grown;
    return true;
}
