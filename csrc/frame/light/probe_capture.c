#include "frame/light/probe_capture.h"

#include "base/error.h"
#include "base/memory.h"
#include "frame/light/ambient.h"
#include "frame/named_textures.h"

// The frame's scene without probes. It borrows everything but its items.
typedef struct {
    gb_snapshot snapshot;
    gb_scene scene;
    gb_placed_light studio_lamps[GB_STUDIO_LIGHTS];
} probe_scene;

// A small object around the probe is there to reflect it, and would hide everything else.
static bool is_in_the_way(const gb_probe *probe, const gb_item *item) {
    return gb_box_holds(item->bounds, probe->position) &&
           4 * gb_box_volume(item->bounds) < gb_box_volume(probe->bounds);
}

// Commands and screen effects belong to the camera's picture, so a probe lacks what they make.
static bool needs_the_screen(const gb_frame *frame, const gb_item *item) {
    gb_buffers lacking =
        ~GB_BUILT_IN | GB_BIT(GB_AMBIENT_OCCLUSION) | GB_BIT(GB_REFLECTION) | GB_BIT(GB_REFLECTION_HIT);
    return item->material->hooks_hash && gb_material_reads(frame->settings, item->material) & lacking;
}

bool gb_probe_sees(const gb_frame *frame, const gb_probe *probe, const gb_item *item) {
    return !is_in_the_way(probe, item) && !needs_the_screen(frame, item);
}

// The studio follows the camera, but a probe's faces must agree with each other and last from one view to the next.
static void fix_studio(const gb_frame *frame, probe_scene *seen) {
    gb_vec3 sh[GB_SH_COUNT];
    gb_ambient_sh(&(gb_frame){frame->renderer, frame->snapshot, .view.optics.pose = GB_IDENTITY}, sh);
    seen->scene.ambient = sh[0];
    gb_studio_lamps(&GB_IDENTITY, seen->studio_lamps);
    seen->snapshot.lights = seen->studio_lamps;
    seen->snapshot.light_count = GB_STUDIO_LIGHTS;
}

static bool make_scene(const gb_frame *frame, const gb_probe *probe, probe_scene *seen) {
    const gb_snapshot *whole = frame->snapshot;
    // The header of a shared object changes under other threads, so only the fields are copied.
    *seen = (probe_scene){*whole,
                          {.lights = whole->scene->lights,
                           .background = whole->scene->background,
                           .ambient = whole->scene->ambient,
                           .environment = whole->scene->environment}};
    seen->snapshot.scene = &seen->scene;
    if (gb_scene_uses_studio(whole->scene)) fix_studio(frame, seen);
    seen->snapshot.items = gb_allocate_raw(whole->item_count, sizeof(gb_item));
    seen->snapshot.item_count = 0;
    for (const gb_item *item = whole->items; seen->snapshot.items && item < whole->items + whole->item_count; item++)
        if (gb_probe_sees(frame, probe, item)) seen->snapshot.items[seen->snapshot.item_count++] = *item;
    return seen->snapshot.items;
}

static gb_optics face_optics(const gb_probe *probe, int face) {
    double side = face % 2 ? -1 : 1;
    gb_vec3 forward = gb_scale(gb_column(&GB_IDENTITY, face / 2), side);
    gb_vec3 up = face / 2 == 1 ? (gb_vec3){0, 0, side} : (gb_vec3){0, 1, 0};
    return gb_optics_square(gb_from_columns(gb_cross(forward, up), up, gb_scale(forward, -1), probe->position), 1,
                            probe->resolution);
}

void gb_capture_probe(const gb_frame *frame, const gb_probe *probe, bool with_background, gb_face_receiver receive,
                      void *argument) {
    probe_scene seen;
    gb_settings *settings = make_scene(frame, probe, &seen) ? gb_object_new(&gb_settings_class) : NULL;
    if (settings) settings->fast_paths = frame->settings->fast_paths;
    if (settings && !with_background) settings->background = (gb_vec3){0};
    for (int face = 0; settings && face < GB_CUBE_FACES && !gb_failed(); face++) {
        gb_frame nested = {frame->renderer, &seen.snapshot, settings};
        gb_optics optics = face_optics(probe, face);
        if (gb_frame_begin(&nested, &optics) && gb_frame_run(&nested, GB_BIT(GB_HDR)))
            receive(nested.images[GB_HDR], face, argument);
        gb_frame_end(&nested);
    }
    gb_release((gb_object *)settings);
    free(seen.snapshot.items);
    gb_frame_activate(frame);
}
