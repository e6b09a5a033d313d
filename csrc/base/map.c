#include "base/map.h"

#include "base/memory.h"

#include <string.h>

uint64_t gb_hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, GB_MIN(sizeof word, size - at));
        hash = gb_hash(hash, word);
    }
    return gb_hash(hash, size);
}

uint64_t gb_hash_text(uint64_t hash, const char *text) {
    return gb_hash_bytes(hash, text, text ? strlen(text) : 0);
}

// The slot that holds the key, or the free one where it belongs.
static gb_map_slot *probe(const gb_map *map, uint64_t key) {
    size_t mask = map->capacity - 1;
    size_t at = gb_hash(0, key) & mask;
    while (map->slots[at].value && map->slots[at].key != key) at = (at + 1) & mask;
    return &map->slots[at];
}

static bool grow(gb_map *map) {
    gb_map grown = {.count = map->count, .capacity = GB_MAX(16, map->capacity * 2)};
    grown.slots = gb_allocate(grown.capacity, sizeof *grown.slots);
    if (!grown.slots) return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].value) *probe(&grown, map->slots[i].key) = map->slots[i];
    free(map->slots);
    *map = grown;
    return true;
}

void *gb_map_get(const gb_map *map, uint64_t key) {
    return map->capacity ? probe(map, key)->value : NULL;
}

bool gb_map_put(gb_map *map, uint64_t key, void *value) {
    if (2 * (map->count + 1) > map->capacity && !grow(map)) return false;
    gb_map_slot *slot = probe(map, key);
    map->count += !slot->value;
    *slot = (gb_map_slot){key, value};
    return true;
}

void gb_map_remove(gb_map *map, uint64_t key) {
    if (!gb_map_get(map, key)) return;
    gb_map_slot *slot = probe(map, key);
    slot->value = NULL;
    map->count--;
    // Keys that had probed past this slot must find their place again.
    size_t mask = map->capacity - 1;
    for (size_t at = ((size_t)(slot - map->slots) + 1) & mask; map->slots[at].value; at = (at + 1) & mask) {
        gb_map_slot moved = map->slots[at];
        map->slots[at].value = NULL;
        *probe(map, moved.key) = moved;
    }
}

void gb_map_free(gb_map *map) {
    free(map->slots);
    *map = (gb_map){0};
}
