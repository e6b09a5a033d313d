// Keeps what was made from an object for as long as the object lives, and other things within a budget.
#pragma once

#include "base/map.h"
#include "base/object.h"

typedef struct {
    void *value;
    void (*destroy)(void *value);
    const gb_object *owner; // the value goes when this does; if NULL, when it is the oldest past the budget
    size_t cost;            // against the budget
} gb_cached;

// Start with only a budget.
typedef struct {
    size_t budget;
    gb_map entries;
    struct gb_cache_entry *first;
    uint64_t clock;
} gb_cache;

void *gb_cache_get(gb_cache *cache, uint64_t key);
// Takes the value over and returns it. On failure, or if an error is pending, destroys it and returns NULL.
void *gb_cache_put(gb_cache *cache, uint64_t key, gb_cached cached);
// Evicts. Values stay valid until this is called, and those used since the last call survive unless their owner died.
void gb_cache_sweep(gb_cache *cache);
void gb_cache_clear(gb_cache *cache);
