// The options of screen-space effects.
#pragma once

#include "base/object.h"

typedef struct {
    gb_object base;
    double intensity;
} gb_ssr, gb_ssao, gb_bloom;

extern const gb_class gb_ssr_class, gb_ssao_class, gb_bloom_class;
