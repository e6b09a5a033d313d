#include "frame/light/shadow_fit.h"

#include "frame/draw/draw_list.h"
#include "scene/mesh.h"

// Texels at a map's edge that are left free, so that the filter stays inside.
static const double BORDER = 3;
// A cascade is added where a texel is wider than this many pixels, on at least this share of the picture...
static const double COARSE_PIXELS = 2.5, NOTICEABLE_SHARE = 0.02;
// ...if it is this many times as sharp.
static const double WORTHWHILE_GAIN = 2;
// The first cascade can miss an opening that is narrower than a texel, so its darkness is believed only while a texel
// spans fewer pixels than this.
static const double BLIND_PIXELS = 8;
// In texels of the first cascade: how far past a lit sample the edge of a shadow may be.
static const double DARK_REACH = 16;
// Finer cascades are redrawn as the view moves, so they fill only this much of a side. lib/shadows.glsl repeats it.
static const double FINE_SHARE = 0.5;
// Spot lights wider than 60° get the six faces of a point light.
static const double WIDEST_SPOT_COSINE = 0.499;

static bool needs_cube(const gb_placed_light *light) {
    return light->type == GB_LIGHT_POINT || (light->type == GB_LIGHT_SPOT && light->cos_outer < WIDEST_SPOT_COSINE);
}

const char *gb_shadow_function(const gb_placed_light *light) {
    return light->type == GB_LIGHT_DIRECTIONAL ? "gb_cascade_lookup"
           : needs_cube(light)                 ? "gb_cube_lookup"
                                               : "gb_spot_lookup";
}

int gb_most_shadow_layers(const gb_placed_light *light) {
    return light->type == GB_LIGHT_DIRECTIONAL ? light->source->cascades : needs_cube(light) ? GB_CUBE_FACES : 1;
}

// The normal of a mesh that is flat along one of its own axes; otherwise zero.
static gb_vec3 flat_normal(const gb_item *item) {
    gb_vec3 half = gb_box_half_size(item->geometry->bounds);
    int axis = half.x == 0 ? 0 : half.y == 0 ? 1 : half.z == 0 ? 2 : -1;
    if (axis < 0 || item->geometry->base.class != &gb_mesh_class || gb_material_moves_vertices(item->material))
        return (gb_vec3){0};
    return gb_normalize(gb_cross(gb_column(&item->world, (axis + 1) % 3), gb_column(&item->world, (axis + 2) % 3)));
}

bool gb_can_shadow(const gb_snapshot *snapshot, const gb_item *item, const gb_placed_light *light) {
    if (!gb_is_selected(item, GB_SHADOW_CASTERS)) return false;
    gb_vec3 normal = flat_normal(item), on_plane = gb_box_center(item->bounds);
    double side = light->type == GB_LIGHT_DIRECTIONAL ? -gb_dot(normal, light->direction)
                                                      : gb_dot(normal, gb_sub(light->position, on_plane));
    if (side == 0) return true;
    normal = gb_scale(normal, side > 0 ? 1 : -1);
    double behind =
        gb_box_reach(snapshot->bounds, normal) - gb_dot(normal, gb_sub(gb_box_center(snapshot->bounds), on_plane));
    return behind > 1e-5 * gb_length(gb_box_half_size(snapshot->bounds));
}

// The orthographic view of a box in the light's axes, which have their origin at the world's.
static gb_optics view_of_box(const gb_mat4 *axes, gb_vec3 origin, gb_box box, int resolution) {
    gb_vec3 half = gb_box_half_size(box), center = gb_sub(gb_box_center(box), origin);
    double inner = resolution / 2.0 - BORDER, middle = (resolution - 1) / 2.0;
    gb_optics optics = {.pose = gb_rebase(axes, origin, (gb_vec3){0}),
                        .fx = inner / half.x,
                        .fy = inner / half.y,
                        .near = origin.z - box.high.z,
                        .far = origin.z - box.low.z,
                        .width = resolution,
                        .height = resolution,
                        .is_orthographic = true};
    optics.cx = middle - center.x * optics.fx;
    optics.cy = middle + center.y * optics.fy;
    return optics;
}

static gb_box caster_box(const gb_snapshot *snapshot, const gb_placed_light *light, const gb_mat4 *to_light) {
    gb_box box = GB_EMPTY_BOX;
    for (const gb_item *item = snapshot->items; item < snapshot->items + snapshot->item_count; item++) {
        if (!gb_can_shadow(snapshot, item, light)) continue;
        gb_mat4 local_to_light = gb_multiply(to_light, &item->world);
        box = gb_box_union(box, gb_material_moves_vertices(item->material)
                                    ? gb_box_transform(to_light, item->bounds)
                                    : gb_box_transform(&local_to_light, item->geometry->bounds));
    }
    if (gb_box_is_empty(box)) box = (gb_box){0};
    double size = gb_length(gb_box_half_size(box)), margin = size > 0 ? size / 256 : 1;
    return (gb_box){gb_sub(box.low, (gb_vec3){margin, margin, margin}),
                    gb_add(box.high, (gb_vec3){margin, margin, margin})};
}

static double widest(gb_box box) {
    return fmax(box.high.x - box.low.x, box.high.y - box.low.y);
}

// Moves to the front the samples inside a box whose pixels are smaller than a size. Returns how many there are.
static size_t keep_samples(gb_shadow_sample *samples, size_t count, gb_box box, double pixel_size) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        gb_vec3 p = samples[i].position;
        if (samples[i].pixel_size < pixel_size && p.x >= box.low.x && p.x <= box.high.x && p.y >= box.low.y &&
            p.y <= box.high.y)
            samples[kept++] = samples[i];
    }
    return kept;
}

// Around the samples, but not far from those that light may come near. Empty if there are none.
static gb_box box_near_light(const gb_shadow_sample *samples, size_t count, double first_texel) {
    gb_box lit = GB_EMPTY_BOX, around = GB_EMPTY_BOX;
    double reach = DARK_REACH * first_texel;
    for (size_t i = 0; i < count; i++)
        if (!samples[i].is_dark || first_texel > BLIND_PIXELS * samples[i].pixel_size)
            lit = gb_box_add(lit, samples[i].position);
    if (gb_box_is_empty(lit)) return lit;
    for (size_t i = 0; i < count; i++) {
        gb_vec3 p = samples[i].position;
        p.x = fmin(fmax(p.x, lit.low.x - reach), lit.high.x + reach);
        p.y = fmin(fmax(p.y, lit.low.y - reach), lit.high.y + reach);
        around = gb_box_add(around, p);
    }
    return around;
}

// A square around a box, on a grid of sizes and places, so that nearby views get the same one and reuse its map.
static gb_box snapped_box(gb_box around, gb_box whole) {
    double halvings = fmin(floor(2 * log2(widest(whole) / (1.25 * widest(around)))) / 2, 24);
    double half = widest(whole) * exp2(-halvings) / 2, step = half / 4;
    double x = step * round(gb_box_center(around).x / step), y = step * round(gb_box_center(around).y / step);
    return (gb_box){{x - half, y - half, whole.low.z}, {x + half, y + half, whole.high.z}};
}

static gb_mat4 axes_of(const gb_placed_light *light) {
    return gb_pose_along((gb_vec3){0}, light->direction);
}

static gb_shadow_views first_cascade(const gb_snapshot *snapshot, const gb_placed_light *light) {
    gb_mat4 axes = axes_of(light), to_light = gb_affine_inverse(&axes);
    gb_box whole = caster_box(snapshot, light, &to_light);
    return (gb_shadow_views){
        {view_of_box(&axes, gb_box_center(whole), whole, light->source->shadow_resolution)}, 1, whole};
}

void gb_add_cascades(gb_shadow_views *views, const gb_placed_light *light, gb_shadow_sample *samples, size_t count) {
    int resolution = light->source->shadow_resolution;
    gb_mat4 axes = axes_of(light), to_light = gb_affine_inverse(&axes);
    gb_box whole = views->casters, box = whole;
    for (size_t i = 0; i < count; i++) samples[i].position = gb_transform_point(&to_light, samples[i].position);
    double noticeable = fmax(NOTICEABLE_SHARE * (double)count, 1), finer_than = INFINITY,
           texel = widest(whole) / resolution;
    int fine_resolution = (int)(FINE_SHARE * resolution);
    while (views->count < light->source->cascades) {
        finer_than = fmin(finer_than * 0.75, texel / COARSE_PIXELS);
        count = keep_samples(samples, count, box, finer_than);
        gb_box lit = box_near_light(samples, count, widest(whole) / resolution);
        if ((double)count < noticeable || gb_box_is_empty(lit)) break;
        gb_box finer = snapped_box(lit, whole);
        if (widest(finer) / fine_resolution * WORTHWHILE_GAIN > texel * 1.001) continue;
        box = finer;
        texel = widest(box) / fine_resolution;
        views->layers[views->count++] = view_of_box(&axes, gb_box_center(whole), box, fine_resolution);
    }
}

static gb_optics perspective_view(gb_mat4 pose, double tan_half_angle, const gb_placed_light *light) {
    int resolution = light->source->shadow_resolution;
    gb_optics optics = gb_optics_square(pose, tan_half_angle * resolution / (resolution - 2 * BORDER), resolution);
    return gb_optics_with_planes(&optics, GB_EMPTY_BOX);
}

gb_shadow_views gb_fit_shadows(const gb_snapshot *snapshot, const gb_placed_light *light) {
    if (light->type == GB_LIGHT_DIRECTIONAL) return first_cascade(snapshot, light);
    if (!needs_cube(light))
        return (gb_shadow_views){{perspective_view(gb_pose_along(light->position, light->direction),
                                                   fmax(tan(acos(light->cos_outer)), 1e-3), light)},
                                 1};
    gb_shadow_views views = {.count = GB_CUBE_FACES};
    for (int face = 0; face < GB_CUBE_FACES; face++) { // +X, -X, +Y, -Y, +Z, -Z; the next axis round is to the right
        gb_vec3 back = gb_scale(gb_column(&GB_IDENTITY, face / 2), face % 2 ? 1 : -1),
                right = gb_column(&GB_IDENTITY, (face / 2 + 1) % 3);
        views.layers[face] =
            perspective_view(gb_from_columns(right, gb_cross(back, right), back, light->position), 1, light);
    }
    return views;
}
