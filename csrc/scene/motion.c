#include "scene/motion.h"

#include "base/error.h"
#include "base/map.h"
#include "base/memory.h"

bool gb_motion_find(gb_motion *motion, const gb_snapshot *now, const gb_settings *settings) {
    *motion = (gb_motion){0};
    const gb_scene *scene = settings->flow_scene ? settings->flow_scene : now->scene;
    double time = isnan(settings->flow_time) ? now->time : settings->flow_time;
    if (scene == now->scene && time == now->time) return true;
    if (!gb_snapshot_take(&motion->later, scene, time, NULL)) return false;
    gb_map by_identity = {0};
    for (gb_item *item = motion->later.items; item < motion->later.items + motion->later.item_count; item++)
        gb_map_put(&by_identity, (uint64_t)item->node->identity, item);
    motion->successors = (const gb_item **)gb_allocate(now->item_count, sizeof(gb_item *));
    for (size_t i = 0; motion->successors && i < now->item_count; i++)
        motion->successors[i] = gb_map_get(&by_identity, (uint64_t)now->items[i].node->identity);
    gb_map_free(&by_identity);
    return !gb_failed();
}

void gb_motion_free(gb_motion *motion) {
    gb_snapshot_free(&motion->later);
    free((void *)motion->successors);
}
