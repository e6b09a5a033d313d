#include "scene/snapshot.h"

#include "base/error.h"
#include "base/map.h"
#include "base/memory.h"
#include "scene/animation.h"
#include "scene/deform.h"
#include "scene/maxima.h"

#include <string.h>

typedef struct {
    const gb_node *node;
    gb_mat4 world;
    int depth; // 0 until it is placed
    bool visible, selected;
} placement;

typedef struct {
    gb_snapshot *snapshot;
    placement *placements;
    gb_map by_serial, by_identity; // filled when first needed
    placement root;
} builder;

static placement *look_up(builder *b, gb_map *map, uint64_t key) {
    size_t count = map->count ? 0 : b->snapshot->scene->nodes.count;
    for (placement *p = b->placements; p < b->placements + count; p++)
        gb_map_put(map, map == &b->by_serial ? p->node->base.serial : (uint64_t)p->node->identity, p);
    return gb_map_get(map, key);
}

static const placement *place(builder *b, placement *p, int nesting);

static const placement *place_parent(builder *b, const gb_node *parent, int nesting) {
    placement *found = parent ? look_up(b, &b->by_serial, parent->base.serial) : &b->root;
    if (!found) gb_fail(GB_ERROR_VALUE, "a node or light has a parent that is not in the scene");
    return parent && found ? place(b, found, nesting + 1) : &b->root;
}

static const placement *place(builder *b, placement *p, int nesting) {
    if (nesting > GB_MAX_NESTING) gb_fail_nesting();
    if (p->depth || gb_failed()) return p;
    const placement *above = place_parent(b, p->node->parent, nesting);
    p->world = gb_animated_transform(p->node, b->snapshot->scene->animation, b->snapshot->time);
    if (p->node->parent) p->world = gb_multiply(&above->world, &p->world);
    p->depth = above->depth + 1;
    p->visible = above->visible && p->node->visible;
    p->selected |= above->selected;
    if (p->depth > GB_MAX_NESTING) gb_fail_nesting();
    return p;
}

static gb_mat4 *joint_matrices(builder *b, const placement *p) {
    const gb_node *node = p->node;
    gb_mat4 *matrices = gb_allocate(gb_rows(node->joints), sizeof *matrices), to_local = gb_affine_inverse(&p->world);
    for (size_t i = 0; matrices && node->joints && i < gb_rows(node->joints); i++) {
        const placement *joint = look_up(b, &b->by_identity, (uint64_t)((const double *)node->joints->array.data)[i]);
        if (!joint) {
            gb_fail(GB_ERROR_VALUE, "joint %zu of the skin of node %d is not in the scene", i, node->id);
            break;
        }
        matrices[i] = gb_multiply(&to_local, &joint->world);
        if (node->inverse_binds)
            matrices[i] = gb_multiply(&matrices[i], (const gb_mat4 *)node->inverse_binds->array.data + i);
    }
    return matrices;
}

static const gb_geometry *posed_geometry(builder *b, const placement *p) {
    const gb_node *node = p->node;
    gb_list *posed = &b->snapshot->posed;
    const gb_track *track = gb_find_track(node, b->snapshot->scene->animation, GB_PATH_WEIGHTS);
    if (node->geometry->base.class != &gb_mesh_class || !(node->joints || node->morph_weights || track))
        return node->geometry;
    size_t weight_count = track ? track->values->array.shape[1] : gb_rows(node->morph_weights);
    double *weights = gb_allocate(weight_count, sizeof *weights);
    gb_mat4 *joints = joint_matrices(b, p);
    gb_mesh *mesh = NULL;
    if (!gb_failed() && gb_reserve(&posed->items, &posed->capacity, posed->count + 1, sizeof(gb_object *))) {
        if (track)
            gb_sample_track(track, b->snapshot->time, weights);
        else if (node->morph_weights)
            gb_array_read(&node->morph_weights->array, 0, weight_count, weights);
        mesh = gb_deform((const gb_mesh *)node->geometry,
                         &(gb_pose){weights, weight_count, joints, gb_rows(node->joints)});
    }
    free(weights);
    free(joints);
    if (mesh) posed->items[posed->count++] = &mesh->geometry.base;
    return mesh ? &mesh->geometry : node->geometry;
}

int gb_item_index(const gb_snapshot *snapshot, const gb_item *item) {
    uintptr_t index = ((uintptr_t)item - (uintptr_t)snapshot->items) / sizeof *item;
    return index < snapshot->item_count ? (int)index : -1;
}

gb_item gb_make_item(const gb_node *node, const gb_geometry *geometry, const gb_mat4 *world) {
    const gb_material *material = node->material;
    gb_item item = {node,
                    geometry,
                    material,
                    *world,
                    .is_bounded = !geometry->is_unbounded,
                    .is_transparent = gb_material_is_transparent(material)};
    if (geometry->ignores_scale)
        item.world = gb_from_columns(gb_normalize(gb_column(world, 0)), gb_normalize(gb_column(world, 1)),
                                     gb_normalize(gb_column(world, 2)), gb_column(world, 3));
    item.bounds = gb_box_transform(&item.world, geometry->bounds);
    if (gb_material_moves_vertices(material)) {
        // With no stated reach it is never culled, and a guess serves to fit planes and shadow maps.
        double reach =
            isnan(material->displacement) ? 2 * gb_length(gb_box_half_size(item.bounds)) : material->displacement;
        item.bounds = (gb_box){gb_sub(item.bounds.low, (gb_vec3){reach, reach, reach}),
                               gb_add(item.bounds.high, (gb_vec3){reach, reach, reach})};
        item.is_bounded &= !isnan(material->displacement);
    }
    if (material->stray_uniform) gb_fail_stray_uniform(material->stray_uniform);
    return item;
}

static void gather_items(builder *b) {
    gb_snapshot *snapshot = b->snapshot;
    for (const placement *p = b->placements; p < b->placements + snapshot->scene->nodes.count && !gb_failed(); p++) {
        if (!p->visible || !p->selected || !p->node->geometry || !p->node->geometry->primitive_count) continue;
        gb_item *item = &snapshot->items[snapshot->item_count++];
        *item = gb_make_item(p->node, posed_geometry(b, p), &p->world);
        snapshot->bounds = gb_box_union(snapshot->bounds, item->bounds);
    }
}

static void gather_lights(builder *b) {
    gb_snapshot *snapshot = b->snapshot;
    size_t shadowed = 0;
    for (size_t i = 0; i < snapshot->scene->lights.count; i++) {
        const gb_light *light = (gb_light *)snapshot->scene->lights.items[i];
        const placement *above = place_parent(b, light->parent, 0);
        if (!above->visible) continue;
        snapshot->lights[snapshot->light_count++] = gb_place_light(light, &above->world);
        shadowed += light->shadows;
    }
    if (shadowed > GB_MAX_SHADOWED_LIGHTS)
        gb_fail(GB_ERROR_VALUE, "%zu lights have shadows=True, past the limit of %d", shadowed, GB_MAX_SHADOWED_LIGHTS);
    qsort(snapshot->lights, snapshot->light_count, sizeof *snapshot->lights, gb_compare_lights);
    for (size_t i = 0; i < shadowed; i++) snapshot->lights[i].shadow_slot = (int)i;
    snapshot->shadowed_count = shadowed;
}

static void place_nodes(builder *b, const gb_list *only) {
    const gb_list *nodes = &b->snapshot->scene->nodes;
    for (size_t i = 0; i < nodes->count; i++) b->placements[i].node = (gb_node *)nodes->items[i];
    for (size_t i = 0; only && i < only->count; i++) {
        placement *chosen = look_up(b, &b->by_serial, only->items[i]->serial);
        if (chosen)
            chosen->selected = true;
        else
            gb_fail(GB_ERROR_VALUE, "only has a node that is not in this scene");
    }
    for (size_t i = 0; i < nodes->count; i++) place(b, &b->placements[i], 0);
}

bool gb_snapshot_take(gb_snapshot *snapshot, const gb_scene *frozen, double time, const gb_list *only) {
    *snapshot = (gb_snapshot){.scene = frozen, .time = time, .bounds = GB_EMPTY_BOX};
    builder b = {snapshot, .root = {.world = GB_IDENTITY, .visible = true, .selected = !only}};
    b.placements = gb_allocate(frozen->nodes.count, sizeof *b.placements);
    snapshot->items = gb_allocate_raw(frozen->nodes.count, sizeof *snapshot->items);
    snapshot->lights = gb_allocate_raw(frozen->lights.count, sizeof *snapshot->lights);
    if (b.placements && snapshot->items && snapshot->lights) {
        place_nodes(&b, only);
        gather_items(&b);
        gather_lights(&b);
    }
    free(b.placements);
    gb_map_free(&b.by_serial);
    gb_map_free(&b.by_identity);
    return !gb_failed();
}

void gb_snapshot_free(gb_snapshot *snapshot) {
    for (size_t i = 0; i < snapshot->posed.count; i++) gb_release(snapshot->posed.items[i]);
    free(snapshot->posed.items);
    free(snapshot->items);
    free(snapshot->lights);
    *snapshot = (gb_snapshot){0};
}

static gb_box tight_bounds(const gb_item *item) {
    const gb_geometry *geometry = item->geometry;
    return geometry->points ? gb_bounds_of_points(geometry->points, &item->world)
                            : gb_box_transform(&item->world, geometry->bounds);
}

bool gb_scene_bounds(gb_object *scene, double time, double corners[6]) {
    gb_scene *frozen = gb_expect(scene, &gb_scene_class, "scene") ? gb_freeze(scene) : NULL;
    if (!frozen) return false;
    gb_snapshot snapshot;
    gb_box box = GB_EMPTY_BOX;
    if (gb_snapshot_take(&snapshot, frozen, time, NULL))
        for (size_t i = 0; i < snapshot.item_count; i++) box = gb_box_union(box, tight_bounds(&snapshot.items[i]));
    if (gb_box_is_empty(box)) box = (gb_box){0};
    memcpy(corners, &box, sizeof box);
    gb_snapshot_free(&snapshot);
    gb_release(&frozen->base);
    return !gb_failed();
}
