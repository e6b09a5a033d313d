#include "scene/tiers.h"

#include "base/error.h"
#include "base/map.h"
#include "base/memory.h"

// lib/lights.glsl's range and cone.
static double falloff(const gb_placed_light *light, double distance, double cosine) {
    double reach = distance * distance / (light->range * light->range), cone = 1;
    if (light->type == GB_LIGHT_SPOT)
        cone = fmin(fmax((cosine - light->cos_outer) / fmax(0.001, light->cos_inner - light->cos_outer), 0), 1);
    return fmax(1 - reach * reach, 0) * cone * cone;
}

// A lamp among the item's own parts counts as lying at its rim, or it would flood all of it.
gb_vec3 gb_light_at_center(const gb_item *item, const gb_placed_light *light, gb_vec3 *towards) {
    *towards = gb_scale(light->direction, -1);
    if (light->type == GB_LIGHT_DIRECTIONAL) return light->radiance;
    gb_vec3 offset = gb_sub(light->position, gb_box_center(item->bounds));
    double distance = gb_length(offset), radius = gb_length(gb_box_half_size(item->bounds));
    double softened = fmax(fmax(distance, radius), 1 / GB_HUGE);
    *towards = gb_normalize(offset);
    return gb_scale(light->radiance,
                    falloff(light, distance, -gb_dot(*towards, light->direction)) / (softened * softened));
}

// Luminance at the centre. Range and cone count where they are most generous, since a lamp may light just a corner.
static double score_of(const gb_item *item, const gb_placed_light *light) {
    if (light->type == GB_LIGHT_DIRECTIONAL) return gb_luminance(light->radiance);
    gb_vec3 offset = gb_sub(gb_box_center(item->bounds), light->position);
    double distance = fmax(gb_length(offset), 1 / GB_HUGE), radius = gb_length(gb_box_half_size(item->bounds));
    double cosine = 1;
    if (light->type == GB_LIGHT_SPOT) {
        double off_axis = acos(fmin(fmax(gb_dot(offset, light->direction) / distance, -1), 1));
        double spread = radius < distance ? asin(radius / distance) : GB_PI * (1 - 0.5 * distance / radius);
        cosine = cos(fmax(off_axis - spread, 0));
    }
    return gb_luminance(light->radiance) * falloff(light, fmax(distance - radius, 0), cosine) / (distance * distance);
}

// Before sharing, only the lights that are per pixel whatever their score have any.
static int compare(const void *a, const void *b) {
    const gb_light_tier *first = a, *second = b;
    if (first->is_main != second->is_main) return first->is_main ? -1 : 1;
    if (first->pixel != second->pixel) return first->pixel > second->pixel ? -1 : 1;
    if (first->score != second->score) return first->score > second->score ? -1 : 1;
    return (first->light > second->light) - (first->light < second->light);
}

// The share that a tier's last light keeps: all of it when level with the one before, and none when level with the
// next.
static double kept_share(double before, double score, double next) {
    if (isnan(before)) before = next + 0.2 * score; // with none before it, it fades once the next is within a fifth
    return before > next ? fmin((score - next) / (before - next), 1) : 1;
}

// Gives the brightest `slots` automatic lights to the pixel tier. Returns the last, if one follows that it fades
// towards.
static gb_light_tier *fill_pixel_tier(gb_light_tier *tiers, size_t count, size_t slots) {
    gb_light_tier *last = NULL;
    double before = 0;
    for (gb_light_tier *tier = tiers; tier < tiers + count; tier++) {
        if (tier->light->importance == GB_NOT_IMPORTANT) continue;
        if (!slots--) {
            if (last) last->pixel = kept_share(before, last->score, tier->score);
            return last;
        }
        before = last ? last->score : NAN;
        last = tier;
        tier->pixel = 1;
    }
    return NULL;
}

// Adds `weight` of the first `slots` candidates to the vertex tier. `guest` takes up a slot even if it is no candidate.
static void fill_vertex_tier(gb_light_tier *tiers, size_t count, size_t slots, bool any_type,
                             const gb_light_tier *guest, double weight) {
    gb_light_tier *chosen[GB_VERTEX_LIT_LIGHTS + 1];
    size_t found = 0;
    for (gb_light_tier *tier = tiers; tier < tiers + count && found <= slots; tier++)
        if (tier == guest || (tier->pixel < 1 && (any_type || tier->light->type == GB_LIGHT_POINT)))
            chosen[found++] = tier;
    for (size_t i = 0; i < found && i < slots; i++) {
        bool fades = i + 1 == slots && found > slots;
        double share = fades ? kept_share(chosen[i - 1]->score, chosen[i]->score, chosen[i + 1]->score) : 1;
        if (any_type || chosen[i]->light->type == GB_LIGHT_POINT)
            chosen[i]->vertex += weight * share * (1 - chosen[i]->pixel);
    }
}

static void share_out(gb_light_tier *tiers, size_t count, size_t pixel_lights) {
    size_t fixed = 0;
    while (fixed < count && tiers[fixed].pixel) fixed++;
    tiers += fixed, count -= fixed;
    const gb_light_tier *last = fill_pixel_tier(tiers, count, GB_MAX(GB_MAX(pixel_lights, 1), fixed) - fixed);
    // The last per-pixel light holds a vertex slot. If it is no point light it gives that up as it fades, so that it
    // can trade ranks with a point light on either side.
    double held = !last || last->light->type == GB_LIGHT_POINT ? 1 : last->pixel;
    fill_vertex_tier(tiers, count, GB_VERTEX_LIGHTS, false, last, held);
    if (held < 1) fill_vertex_tier(tiers, count, GB_VERTEX_LIGHTS, false, NULL, 1 - held);
}

void gb_rank_lights(const gb_item *item, const gb_placed_light *lights, size_t count, int pixel_lights,
                    gb_light_tier *tiers) {
    bool has_pixel_tier = !item->material->vertex_lit, has_main = false;
    for (size_t i = 0; i < count; i++) {
        const gb_placed_light *light = &lights[i];
        bool is_main =
            has_pixel_tier && !has_main && light->type == GB_LIGHT_DIRECTIONAL && light->importance != GB_NOT_IMPORTANT;
        bool is_fixed = is_main || (has_pixel_tier && (pixel_lights < 0 || light->importance == GB_IMPORTANT));
        tiers[i] = (gb_light_tier){light, score_of(item, light), is_main, .pixel = is_fixed};
        has_main |= is_main;
    }
    qsort(tiers, count, sizeof *tiers, compare);
    if (!has_pixel_tier)
        fill_vertex_tier(tiers, count, GB_VERTEX_LIT_LIGHTS, true, NULL, 1);
    else if (pixel_lights >= 0)
        share_out(tiers, count, (size_t)pixel_lights);
    if (item->material->textures[GB_SLOT_LIGHTMAP]) return; // it stands for the faint lights
    for (gb_light_tier *tier = tiers; tier < tiers + count; tier++) {
        double rest = 1 - tier->pixel - tier->vertex;
        tier->harmonics = rest > 1e-12 ? rest : 0;
    }
}

static const gb_item *find_item(const gb_snapshot *snapshot, gb_object *node) {
    gb_object *frozen = gb_freeze(node);
    const gb_item *found = NULL;
    for (size_t i = 0; frozen && i < snapshot->item_count; i++)
        if (snapshot->items[i].node->base.serial == frozen->serial) found = &snapshot->items[i];
    gb_release(frozen);
    if (!found) gb_fail(GB_ERROR_VALUE, "node must be a visible node of this scene that has geometry");
    return found;
}

bool gb_light_tiers(gb_object *scene, gb_object *node, int pixel_lights, double time,
                    bool (*tell)(void *user, size_t index, double pixel, double vertex, double harmonics), void *user) {
    bool typed = gb_expect(scene, &gb_scene_class, "scene") && gb_expect(node, &gb_node_class, "node");
    gb_scene *frozen = typed ? gb_freeze(scene) : NULL;
    if (!frozen) return false;
    gb_snapshot snapshot;
    const gb_item *item = gb_snapshot_take(&snapshot, frozen, time, NULL) ? find_item(&snapshot, node) : NULL;
    gb_light_tier *tiers = item ? gb_allocate(snapshot.light_count, sizeof *tiers) : NULL;
    gb_map places = {0};
    for (size_t i = 0; i < frozen->lights.count; i++)
        gb_map_put(&places, frozen->lights.items[i]->serial, (void *)&frozen->lights.items[i]);
    bool ok = tiers && !gb_failed();
    if (ok) gb_rank_lights(item, snapshot.lights, snapshot.light_count, pixel_lights, tiers);
    for (size_t i = 0; ok && i < snapshot.light_count; i++) {
        gb_object **place = (gb_object **)gb_map_get(&places, tiers[i].light->source->base.serial);
        ok = tell(user, (size_t)(place - frozen->lights.items), tiers[i].pixel, tiers[i].vertex, tiers[i].harmonics);
    }
    gb_map_free(&places);
    free(tiers);
    gb_snapshot_free(&snapshot);
    gb_release(&frozen->base);
    return ok;
}
