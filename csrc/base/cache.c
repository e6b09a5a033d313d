#include "base/cache.h"

#include "base/error.h"
#include "base/memory.h"

typedef struct gb_cache_entry {
    gb_cached cached;
    uint64_t key, used_at;
    struct gb_cache_entry *next;
} entry;

void *gb_cache_get(gb_cache *cache, uint64_t key) {
    entry *found = gb_map_get(&cache->entries, key);
    if (!found) return NULL;
    found->used_at = cache->clock;
    return found->cached.value;
}

void *gb_cache_put(gb_cache *cache, uint64_t key, gb_cached cached) {
    if (!cached.value) return NULL;
    entry *added = gb_failed() ? NULL : gb_allocate(1, sizeof *added);
    if (!added || !gb_map_put(&cache->entries, key, added)) {
        free(added);
        cached.destroy(cached.value);
        return NULL;
    }
    *added = (entry){cached, key, cache->clock, cache->first};
    cache->first = added;
    if (cached.owner) gb_watch(cached.owner);
    return cached.value;
}

static void evict(gb_cache *cache, entry **link) {
    entry *evicted = *link;
    *link = evicted->next;
    gb_map_remove(&cache->entries, evicted->key);
    evicted->cached.destroy(evicted->cached.value);
    if (evicted->cached.owner) gb_unwatch(evicted->cached.owner);
    free(evicted);
}

// Evicts orphans. Returns the oldest idle entry if the idle ones exceed the budget.
static entry **sweep_once(gb_cache *cache) {
    entry **oldest = NULL;
    size_t idle_cost = 0;
    for (entry **link = &cache->first; *link;) {
        const entry *current = *link;
        if (current->cached.owner && !gb_is_alive(current->cached.owner)) {
            evict(cache, link);
            continue;
        }
        if (!current->cached.owner && current->used_at < cache->clock) {
            idle_cost += current->cached.cost;
            if (!oldest || current->used_at <= (*oldest)->used_at) oldest = link;
        }
        link = &(*link)->next;
    }
    return idle_cost > cache->budget ? oldest : NULL;
}

void gb_cache_sweep(gb_cache *cache) {
    for (entry **oldest; (oldest = sweep_once(cache));) evict(cache, oldest);
    cache->clock++;
}

void gb_cache_clear(gb_cache *cache) {
    while (cache->first) evict(cache, &cache->first);
    gb_map_free(&cache->entries);
}
