// Everything that can be drawn together.
#pragma once

#include "scene/environment.h"
#include "scene/node.h"

typedef struct {
    gb_object base;
    gb_list nodes; // nested ones too
    gb_list lights, probes;
    gb_vec3 background;
    gb_vec3 ambient; // x is NaN when there is none
    gb_environment *environment;
    gb_block *animation; // the name of the one that plays
} gb_scene;

extern const gb_class gb_scene_class;

// Whether the built-in studio lights it, for want of anything else.
static inline bool gb_scene_uses_studio(const gb_scene *scene) {
    return !scene->lights.count && isnan(scene->ambient.x) && !scene->environment;
}
