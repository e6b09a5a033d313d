#include "scene/scene.h"

#include "scene/maxima.h"

static const gb_field fields[] = {
    {GB_FIELD(gb_scene, nodes, LIST), GB_CHOICES("node"), .max = GB_MAX_NODES},
    {GB_FIELD(gb_scene, lights, LIST), GB_CHOICES("directional_light", "point_light", "spot_light"),
     .max = GB_MAX_LIGHTS},
    {GB_FIELD(gb_scene, probes, LIST), GB_CHOICES("probe"), .max = GB_MAX_PROBES},
    {GB_FIELD(gb_scene, background, NUMBERS), .shape = "3", .max = GB_HUGE},
    {GB_FIELD(gb_scene, ambient, NUMBERS), .shape = "3", .optional = true, .initial = {NAN}, .max = GB_HUGE},
    {GB_FIELD(gb_scene, environment, OBJECT), GB_CHOICES("environment"), .optional = true},
    {GB_FIELD(gb_scene, animation, TEXT), .optional = true},
};

const gb_class gb_scene_class = {"scene", sizeof(gb_scene), GB_FIELDS(fields)};
