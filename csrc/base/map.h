// Hashing, and a hash table from 64-bit keys to pointers.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Folds a value into a running hash.
static inline uint64_t gb_hash(uint64_t hash, uint64_t value) {
    hash = (hash * 0x9E3779B97F4A7C15U + 0x632BE59BD9B4E019U) ^ value;
    hash = (hash ^ (hash >> 32)) * 0xD6E8FEB86659FD93U;
    hash = (hash ^ (hash >> 32)) * 0xD6E8FEB86659FD93U;
    return hash ^ (hash >> 32);
}

uint64_t gb_hash_bytes(uint64_t hash, const void *bytes, size_t size);
// NULL hashes as the empty string.
uint64_t gb_hash_text(uint64_t hash, const char *text);

typedef struct {
    uint64_t key;
    void *value; // NULL in a free slot
} gb_map_slot;

// Start with {0}.
typedef struct {
    gb_map_slot *slots;
    size_t count, capacity;
} gb_map;

void *gb_map_get(const gb_map *map, uint64_t key);
bool gb_map_put(gb_map *map, uint64_t key, void *value);
void gb_map_remove(gb_map *map, uint64_t key);
void gb_map_free(gb_map *map);
