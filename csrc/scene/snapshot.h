// A frozen scene at one time, flattened into what there is to draw.
#pragma once

#include "scene/light.h"
#include "scene/scene.h"

typedef struct {
    const gb_node *node;
    const gb_geometry *geometry; // posed, if the node has a skin or morph weights
    const gb_material *material;
    gb_mat4 world;
    gb_box bounds;   // in the world, with room for what hooks may do
    bool is_bounded; // nothing of it lies outside `bounds`, so it may be culled by them
    bool is_transparent;
} gb_item;

typedef struct {
    const gb_scene *scene;
    double time;
    gb_item *items;
    size_t item_count;
    gb_placed_light *lights; // in the order of gb_compare_lights
    size_t light_count, shadowed_count;
    gb_box bounds;
    gb_list posed; // the meshes made for this snapshot
} gb_snapshot;

// `only` is a list of frozen nodes to keep with their descendants, or NULL for all. The snapshot borrows the scene, and
// needs gb_snapshot_free even after a failure.
bool gb_snapshot_take(gb_snapshot *snapshot, const gb_scene *frozen, double time, const gb_list *only);
void gb_snapshot_free(gb_snapshot *snapshot);

// An item for a node at a place, with `geometry` standing in for the node's.
gb_item gb_make_item(const gb_node *node, const gb_geometry *geometry, const gb_mat4 *world);
// -1 for a command's item, which is in no snapshot.
int gb_item_index(const gb_snapshot *snapshot, const gb_item *item);
