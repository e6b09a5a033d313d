// Distance fields as a kind of geometry: the back faces of a box, whose fragments march.
#include "geometry/draw_sdf.h"

#include "frame/draw/flags.h"
#include "base/error.h"
#include "frame/draw/draw.h"
#include "frame/scope.h"
#include "gpu/gpu.h"
#include "scene/sdf.h"

#include <string.h>

#define FLAGS(X)      \
    X(WORLD_SPACE)    \
    X(CLIPPED)        \
    X(FULL_SCREEN)    \
    X(SKIPS_INSIDE)   \
    X(WIDE_NORMALS)   \
    X(STORES_HITS)    \
    X(LOADS_HITS)     \
    X(STOPS_AT_SCENE) \
    X(WATCHES_LOOPS)
GB_DECLARE_FLAGS(FLAGS);

// The automatic length of a ray that no box ends, in diagonals of the box.
static const double RAY_DIAGONALS = 1e4;

bool gb_reuses_prepass(const gb_item *item) {
    return item->geometry->base.class == &gb_sdf_class && ((const gb_sdf *)item->geometry)->reuse_prepass;
}

static unsigned pass_flags(const gb_frame *frame, const gb_draw_pass *pass, const gb_item *item) {
    if (pass->view != &frame->view || gb_item_index(frame->snapshot, item) < 0) return 0;
    bool has_hits = frame->images[GB_PREPASS_HITS] && gb_reuses_prepass(item) && !item->is_transparent;
    return FLAG(STORES_HITS, pass->outputs & GB_BIT(GB_PREPASS_HITS)) |
           FLAG(LOADS_HITS, has_hits && pass->after_prepass) |
           FLAG(STOPS_AT_SCENE, item->is_transparent && pass->purpose == GB_FOR_SHADING);
}

static gb_geometry_variant variant(const gb_frame *frame, const gb_draw_pass *pass, const gb_item *item) {
    const gb_sdf *sdf = (const gb_sdf *)item->geometry;
    if (gb_material_moves_vertices(item->material))
        gb_fail(GB_ERROR_VALUE,
                "node %d shows an SDF, which has no vertices for a vertex or geometry hook; move p in sdf() instead",
                item->node->id);
    if (sdf->stray_uniform) gb_fail_stray_uniform(sdf->stray_uniform);
    unsigned flags = FLAG(WORLD_SPACE, sdf->space == GB_SPACE_WORLD) | FLAG(CLIPPED, sdf->clip && !sdf->full_screen) |
                     FLAG(FULL_SCREEN, sdf->full_screen) | FLAG(WIDE_NORMALS, !isnan(sdf->normal_distance)) |
                     FLAG(SKIPS_INSIDE, !item->material->double_sided && pass->purpose != GB_FOR_SHADOW) |
                     FLAG(WATCHES_LOOPS, sdf->may_loop && gb_gpu_is_software());
    return (gb_geometry_variant){flags | pass_flags(frame, pass, item), sdf->glsl, &sdf->uniforms};
}

// The most scene units that one unit of the field spans.
static double stretch_of(const gb_item *item) {
    const gb_mat4 *world = &item->world;
    if (((const gb_sdf *)item->geometry)->space == GB_SPACE_WORLD) return 1;
    return fmax(gb_length(gb_column(world, 0)), fmax(gb_length(gb_column(world, 1)), gb_length(gb_column(world, 2))));
}

// The automatic hit distance. In a small picture it is less than usual, so that depth stays as exact.
static double hit_pixels(const gb_draw_pass *pass) {
    const gb_optics *optics = &pass->view->optics;
    return pass->purpose == GB_FOR_SHADOW ? 0.25
                                          : fmin(0.02, 5e-5 * (optics->is_orthographic ? optics->height : optics->fy));
}

static void feed_options(const gb_run *run) {
    const gb_sdf *sdf = (const gb_sdf *)run->items[0]->geometry;
    gb_march march = gb_sdf_march(sdf, run->pass->purpose == GB_FOR_SHADOW);
    bool is_automatic = isnan(march.hit_distance);
    double reach = isnan(sdf->max_distance) ? RAY_DIAGONALS * gb_length(sdf->size) : sdf->max_distance;
    bool has_reach = !isnan(sdf->max_distance) || sdf->geometry.is_unbounded;
    gb_feed(run->program, (gb_binding[]){
                              {"gb_sdf_size", .numbers = {sdf->size.x, sdf->size.y, sdf->size.z}},
                              {"gb_sdf_max_steps", .numbers = {march.max_steps}},
                              {"gb_sdf_step_scale", .numbers = {march.step_scale}},
                              {"gb_sdf_hit_distance", .numbers = {is_automatic ? 0 : march.hit_distance}},
                              {"gb_sdf_hit_pixels", .numbers = {is_automatic ? hit_pixels(run->pass) : 0}},
                              {"gb_sdf_max_distance", .numbers = {has_reach ? reach : GB_HUGE}},
                              {"gb_sdf_normal_distance", .numbers = {sdf->normal_distance}},
                              {"gb_sdf_stretch", .numbers = {stretch_of(run->items[0])}},
                              {0},
                          });
}

// A draw may not sample the depth that is attached, so the frame gets one copy for all its blended fields.
static void feed_scene_depth(const gb_run *run) {
    static const char *const name = "gb_sdf_scene_depth";
    gb_frame *frame = run->frame;
    for (int i = 0; i < frame->published_count; i++)
        if (!strcmp(frame->published[i].name, name)) return;
    gb_image *copy = gb_image_borrow(frame->images[GB_DEPTH]->desc);
    if (!copy) return;
    gb_image_copy(frame->images[GB_DEPTH], 0, copy, 0);
    gb_frame_publish(frame, (gb_binding){name, copy});
    gb_feed(run->program, (gb_binding[]){{name, copy}, {0}});
}

// llvmpipe ends a shader's loops in silence after 65,535 iterations in all. The shader notices, and raises a flag.
static void draw_watching_loops(const gb_run *run) {
    float was_cut = 0;
    gb_image *flag = gb_image_borrow((gb_image_desc){GB_R32F, 1, 1});
    if (!flag) return;
    gb_image_write(flag, GB_FLOAT32, 1, &was_cut);
    gb_feed(run->program, (gb_binding[]){{"gb_loops_were_cut", flag}, {"gb_probe_trips", .numbers = {2}}, {0}});
    gb_draw(&run->call);
    gb_gpu_finish();
    gb_image_read(flag, (gb_region){0}, GB_FLOAT32, 1, &was_cut);
    gb_image_return(flag);
    if (was_cut != 0)
        gb_fail(GB_ERROR_SHADER,
                "the SDF of node %d needs more than the 65,535 loop iterations that this software device allows a "
                "pixel, counting the field's own loops at every step; lower max_steps, shorten those loops, or use a "
                "GPU",
                run->items[0]->node->id);
}

// The program reads the object block, so a run is one item.
static void draw(gb_run *run) {
    if (gb_determinant(&run->items[0]->world) == 0) return;
    bool is_full_screen = run->flags & FLAG(FULL_SCREEN, true);
    gb_draw_state state = run->state;
    state.cull = is_full_screen ? GB_CULL_NONE : GB_CULL_FRONT;
    gb_set_draw_state(&state);
    run->call.count = is_full_screen ? 3 : 36;
    feed_options(run);
    if (run->flags & FLAG(STOPS_AT_SCENE, true)) feed_scene_depth(run);
    if (run->flags & FLAG(WATCHES_LOOPS, true))
        draw_watching_loops(run);
    else
        gb_draw(&run->call);
}

const gb_geometry_kind gb_sdf_kind = {&gb_sdf_class, "geometry/sdf.vert", "geometry/sdf.frag", flag_names, variant,
                                      draw};
