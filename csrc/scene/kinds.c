// Every kind of object that gb_create can make.
#include "base/error.h"
#include "base/memory.h"
#include "scene/animation.h"
#include "scene/camera.h"
#include "scene/command.h"
#include "scene/effects.h"
#include "scene/environment.h"
#include "scene/light.h"
#include "scene/mesh.h"
#include "scene/scene.h"
#include "scene/sdf.h"
#include "scene/settings.h"
#include "scene/sprites.h"

#include <string.h>

static const gb_class *const classes[] = {
    &gb_camera_class,
    &gb_settings_class,
    &gb_node_class,
    &gb_material_class,
    &gb_mesh_class,
    &gb_points_class,
    &gb_lines_class,
    &gb_spheres_class,
    &gb_sdf_class,
    &gb_pixels_class,
    &gb_texture_class,
    &gb_uniform_class,
    &gb_directional_light_class,
    &gb_point_light_class,
    &gb_spot_light_class,
    &gb_environment_class,
    &gb_probe_class,
    &gb_track_class,
    &gb_scene_class,
    &gb_ssr_class,
    &gb_ssao_class,
    &gb_bloom_class,
    &gb_shader_class,
    &gb_command_class,
    &gb_command_buffer_class,
};

gb_object *gb_create(const char *kind) {
    for (size_t i = 0; i < GB_COUNT(classes); i++)
        if (!strcmp(classes[i]->kind, kind)) return gb_object_new(classes[i]);
    gb_fail(GB_ERROR_VALUE, "there is no kind of object called '%s'", kind);
    return NULL;
}
