// Points, lines and spheres as kinds of geometry. Their vertices fetch what they need from buffer textures, since a
// software device is very slow to instance something as small as a quad.
#include "base/error.h"
#include "base/memory.h"
#include "frame/draw/draw.h"
#include "frame/draw/material_inputs.h"
#include "frame/scope.h"
#include "geometry/splat.h"
#include "gpu/gpu.h"
#include "scene/sprites.h"

enum { HAS_COLOR = 1, POINTS = 2, SINGLE_PIXEL = 4, SPLATTED = 8 };
static const char *const flag_names[] = {"GB_HAS_COLOR", "GB_POINTS", "GB_SINGLE_PIXEL", "GB_SPLATTED"};

// Splatting keeps only the nearest primitive of a pixel, and has no derivatives across an outline.
static bool can_splat(const gb_draw_pass *pass, const gb_item *item) {
    const gb_material *material = item->material;
    const gb_draw_state *state = &pass->state;
    bool nearest_wins = state->depth_test == GB_GREATER_EQUAL && (state->depth_write || pass->after_prepass) &&
                        !state->blend && !state->stencil_test;
    return nearest_wins && item->geometry->base.class != &gb_lines_class && !item->is_transparent &&
           gb_material_alpha_mode(material) == GB_ALPHA_OPAQUE && !material->hooks_hash && !gb_texture_flags(material);
}

static bool splatting_pays(const gb_frame *frame, const gb_draw_pass *pass, const gb_item *item) {
    enum { PIXELS_PER_TRIANGLE = 16 }; // in time
    size_t pixels = gb_pixel_count(&pass->view->optics);
    return gb_takes_cpu_paths(frame) && item->geometry->primitive_count * PIXELS_PER_TRIANGLE >= pixels;
}

static gb_geometry_variant variant(const gb_frame *frame, const gb_draw_pass *pass, const gb_item *item) {
    const gb_sprites *sprites = (const gb_sprites *)item->geometry;
    const gb_class *class = item->geometry->base.class;
    if (item->material->hooks[GB_HOOK_GEOMETRY])
        gb_fail(GB_ERROR_VALUE, "a geometry hook needs a Mesh's triangles, but node %d shows %s; use a vertex hook",
                item->node->id, class->kind);
    bool reads_color = gb_evaluates_material(pass, item->material) || gb_material_moves_vertices(item->material);
    bool is_splatted = splatting_pays(frame, pass, item) && can_splat(pass, item);
    unsigned shape = class != &gb_points_class ? 0 : sprites->size == 1 ? POINTS | SINGLE_PIXEL : POINTS;
    return (gb_geometry_variant){shape | (sprites->colors && reads_color ? HAS_COLOR : 0) |
                                 (is_splatted ? SPLATTED : 0)};
}

static void fill_position(const gb_sprites *sprites, size_t index, float texel[4]) {
    double point[3];
    gb_array_read(&sprites->positions->array, 3 * index, 3, point);
    gb_store3(gb_sub(gb_vec3_at(point), sprites->geometry.pivot), texel);
    texel[3] = gb_sprite_radius(sprites, index);
}

static void fill_color(const gb_sprites *sprites, size_t index, float texel[4]) {
    const gb_array *colors = &sprites->colors->array;
    size_t channels = colors->shape[colors->ndim - 1];
    size_t row = colors->ndim < sprites->positions->array.ndim ? index / 2 : index; // both ends share a segment's
    for (size_t i = 0; i < 4; i++) texel[i] = i < channels ? ((const float *)colors->data)[channels * row + i] : 1;
}

typedef void (*texel_filler)(const gb_sprites *sprites, size_t index, float texel[4]);

// One texel for each position.
static const gb_image *texels_of(gb_renderer *renderer, const gb_sprites *sprites, texel_filler fill) {
    const gb_object *owner = &sprites->geometry.base;
    uint64_t key = gb_hash_text(owner->serial, fill == fill_color ? "sprite colors" : "sprite positions");
    gb_image *image = gb_cache_get(&renderer->cache, key);
    if (image) return image;
    size_t count = gb_array_length(&sprites->positions->array) / 3;
    image = gb_image_create((gb_image_desc){GB_RGBA32F, (int)count, .type = GB_TEXELS});
    float(*texels)[4] = image ? gb_allocate_raw(count, sizeof *texels) : NULL;
    for (size_t i = 0; texels && i < count; i++) fill(sprites, i, texels[i]);
    gb_image_write(image, GB_FLOAT32, 4, texels);
    free(texels);
    return gb_cache_put(&renderer->cache, key, (gb_cached){image, gb_image_destroy, owner});
}

static void prepare(const gb_run *run) {
    const gb_sprites *sprites = (const gb_sprites *)run->items[0]->geometry;
    gb_renderer *renderer = run->frame->renderer;
    gb_feed(run->program,
            (gb_binding[]){
                {"gb_sprite_positions", texels_of(renderer, sprites, fill_position)},
                {"gb_sprite_colors", run->flags & HAS_COLOR ? texels_of(renderer, sprites, fill_color) : NULL},
                {"gb_sprite_size", .numbers = {sprites->size}},
                {0},
            });
    gb_draw_state state = run->state;
    state.cull = GB_CULL_NONE;
    gb_set_draw_state(&state);
}

// A software rasteriser's threads only start on a flush, so it gets the primitives in batches.
static void draw_primitives(gb_run *run, size_t vertices_each) {
    enum { BATCH = 16384 };
    size_t count = run->items[0]->geometry->primitive_count, batch = gb_takes_cpu_paths(run->frame) ? BATCH : count;
    for (size_t first = 0; first < count && !gb_failed(); first += batch) {
        if (first) gb_gpu_flush();
        run->call.first = vertices_each * first;
        run->call.count = vertices_each * GB_MIN(batch, count - first);
        gb_draw(&run->call);
    }
}

static bool shows_inside(const gb_run *run) {
    return run->state.cull != GB_CULL_BACK;
}

static void draw_splatted(gb_run *run, const gb_item *item) {
    const gb_view *view = run->pass->view;
    gb_splats splats = gb_splat(view, item, shows_inside(run), run->state.depth_clamp);
    gb_image *image =
        splats.high[0] < 0 ? NULL : gb_image_borrow((gb_image_desc){GB_R32I, splats.width, view->optics.height});
    if (image) {
        gb_image_write(image, GB_INT32, 1, splats.indices);
        gb_feed(run->program, (gb_binding[]){{"gb_splats", image},
                                             {"gb_splat_bounds", .numbers = {splats.low[0], splats.low[1],
                                                                             splats.high[0], splats.high[1]}},
                                             {0}});
        run->call.count = 6;
        gb_draw(&run->call);
        gb_image_return(image);
    }
    gb_splats_free(&splats);
}

static void feed_sphere_axes(const gb_run *run, const gb_item *item) {
    gb_mat4 inverse = gb_affine_inverse(&item->world);
    gb_vec3 rows[3] = {gb_row(&inverse, 0), gb_row(&inverse, 1), gb_row(&inverse, 2)};
    gb_feed(run->program, (gb_binding[]){{"gb_axes_to_local", .array = {GB_FLOAT64, 2, {3, 3}, rows}},
                                         {"gb_shows_inside", .numbers = {shows_inside(run)}},
                                         {0}});
}

static void draw(gb_run *run) {
    bool has_spheres = run->items[0]->geometry->base.class == &gb_spheres_class;
    prepare(run);
    run->call.instance_count = 1;
    for (size_t i = 0; i < run->count && !gb_failed(); i++, run->call.first_instance++) {
        if (has_spheres) feed_sphere_axes(run, run->items[i]);
        if (run->flags & SPLATTED)
            draw_splatted(run, run->items[i]);
        else
            draw_primitives(run, has_spheres || run->flags & SINGLE_PIXEL ? 3 : 6);
    }
}

const gb_geometry_kind gb_points_kind = {
    &gb_points_class, "geometry/points.vert", "geometry/sprite.frag", flag_names, variant, draw};
const gb_geometry_kind gb_lines_kind = {
    &gb_lines_class, "geometry/lines.vert", "geometry/sprite.frag", flag_names, variant, draw};
const gb_geometry_kind gb_spheres_kind = {
    &gb_spheres_class, "geometry/spheres.vert", "geometry/spheres.frag", flag_names, variant, draw};
