#include "frame/light/ambient.h"

#include "base/memory.h"

// The studio is a dark floor under a pale dome, with round soft boxes. Its directions are in view space.
static const double FLOOR = 0.04, DOME = 0.32;
static const double PANEL_SIZE = 0.07;     // 1 - the cosine of a soft box's radius
static const gb_vec3 UP = {0, 0.94, 0.34}; // cameras mostly look a little down
static const struct {
    const char *name;
    gb_vec3 towards;
    double radiance;
} panels[] = {{"gb_studio_key", {-0.45, 0.65, 0.6}, 2.2},
              {"gb_studio_fill", {0.8, 0.1, 0.35}, 1.0},
              {"gb_studio_rim", {0.7, 0.45, -0.55}, 1.3}};

static gb_vec3 grey(double value) {
    return (gb_vec3){value, value, value};
}

static const gb_mat4 *studio_pose(const gb_frame *frame) {
    return frame->studio_pose ? frame->studio_pose : &frame->view.optics.pose;
}

static gb_vec3 from_view(const gb_frame *frame, gb_vec3 direction) {
    return gb_normalize(gb_transform_direction(studio_pose(frame), direction));
}

static void add_studio(const gb_frame *frame, gb_vec3 sh[GB_SH_COUNT]) {
    gb_vec3 slope = gb_scale(from_view(frame, UP), (DOME - FLOOR) / 2);
    sh[0] = grey((DOME + FLOOR) / 2), sh[1] = grey(slope.y), sh[2] = grey(slope.z), sh[3] = grey(slope.x);
    for (size_t i = 0; i < GB_COUNT(panels); i++)
        gb_sh_add(sh, from_view(frame, panels[i].towards), grey(panels[i].radiance * 2 * GB_PI * PANEL_SIZE));
}

void gb_publish_studio(gb_frame *frame) {
    gb_vec3 up = from_view(frame, UP);
    gb_frame_publish(frame, (gb_binding){"gb_studio_up", .numbers = {up.x, up.y, up.z}});
    gb_frame_publish(frame, (gb_binding){"gb_studio", .numbers = {FLOOR, DOME, PANEL_SIZE}});
    for (size_t i = 0; i < GB_COUNT(panels); i++) {
        gb_vec3 to = from_view(frame, panels[i].towards);
        gb_frame_publish(frame, (gb_binding){panels[i].name, .numbers = {to.x, to.y, to.z, panels[i].radiance}});
    }
}

void gb_studio_lamps(const gb_mat4 *pose, gb_placed_light lamps[GB_STUDIO_LIGHTS]) {
    static const gb_vec3 radiances[GB_STUDIO_LIGHTS] = {{1.5, 1.42, 1.3}, {0.25, 0.3, 0.38}};
    for (int i = 0; i < GB_STUDIO_LIGHTS; i++) {
        gb_vec3 direction = gb_normalize(gb_transform_direction(pose, gb_scale(panels[i].towards, -1)));
        lamps[i] = (gb_placed_light){GB_LIGHT_DIRECTIONAL, .direction = direction, .radiance = radiances[i],
                                     .range = INFINITY, .shadow_slot = -1};
    }
}

void gb_light_studio(gb_frame *frame) {
    gb_studio_lamps(studio_pose(frame), frame->studio_lights);
    frame->lights = frame->studio_lights;
    frame->light_count = GB_STUDIO_LIGHTS;
}

static void add_environment(gb_renderer *renderer, const gb_environment *environment, gb_vec3 sh[GB_SH_COUNT]) {
    const gb_object *owner = &environment->image->pixels->base;
    uint64_t key = gb_hash(gb_hash_text(owner->serial, "harmonics"), environment->image->encoded);
    const gb_vec3 *projected = gb_cache_get(&renderer->cache, key);
    if (!projected)
        projected =
            gb_cache_put(&renderer->cache, key, (gb_cached){gb_project_panorama(environment->image), free, owner});
    gb_mat4 turn = gb_environment_turn(environment);
    if (projected) gb_sh_add_turned(sh, projected, &turn, environment->intensity);
}

void gb_ambient_sh(const gb_frame *frame, gb_vec3 sh[GB_SH_COUNT]) {
    const gb_scene *scene = frame->snapshot->scene;
    for (int i = 0; i < GB_SH_COUNT; i++) sh[i] = (gb_vec3){0};
    if (!isnan(scene->ambient.x)) sh[0] = scene->ambient;
    if (scene->environment) add_environment(frame->renderer, scene->environment, sh);
    if (gb_scene_uses_studio(scene)) add_studio(frame, sh);
}
