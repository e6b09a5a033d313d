#include "scene/environment.h"

static const gb_field environment_fields[] = {
    {GB_FIELD(gb_environment, image, OBJECT), GB_CHOICES("pixels")},
    {GB_FIELD(gb_environment, intensity, NUMBERS), .initial = {1}, .max = GB_HUGE},
    {GB_FIELD(gb_environment, rotation_degrees, NUMBERS)},
    {GB_FIELD(gb_environment, visible, FLAG), .initial = {true}},
};

static const gb_field probe_fields[] = {
    {GB_FIELD(gb_probe, position, NUMBERS), .shape = "3"},
    {GB_FIELD(gb_probe, bounds, NUMBERS), .shape = "2,3"},
    {GB_FIELD(gb_probe, blend_distance, NUMBERS), .max = GB_HUGE},
    {GB_FIELD(gb_probe, resolution, INTEGER), .initial = {128}, .min = 8, .max = 2048},
};

const gb_class gb_environment_class = {"environment", sizeof(gb_environment), GB_FIELDS(environment_fields)};
const gb_class gb_probe_class = {"probe", sizeof(gb_probe), GB_FIELDS(probe_fields)};
