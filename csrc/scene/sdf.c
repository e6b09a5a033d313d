#include "scene/sdf.h"

static const gb_field fields[] = {
    {GB_FIELD(gb_sdf, glsl, TEXT)},
    {GB_FIELD(gb_sdf, uniforms, LIST), GB_CHOICES("uniform")},
};

const gb_class gb_sdf_class = {"sdf", sizeof(gb_sdf), GB_FIELDS(fields)};
