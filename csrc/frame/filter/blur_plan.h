// Every blur is a pyramid: halve while the wanted variance is large, finish at the top, and double on the way back.
#pragma once

#include "scene/blur_method.h"

#include <stdbool.h>

enum { GB_MAX_BLUR_RADIUS = 16 };

// A symmetric filter along one axis, from its centre outwards.
typedef struct {
    int radius;
    float weights[GB_MAX_BLUR_RADIUS + 2];
} gb_blur_profile;

typedef struct {
    int halvings;
    gb_blur_profile top; // for both axes of the smallest level; with no radius, that level is left as it is
    double sharp_share;  // how much of the level below the smallest keeps its own pixels on the way back
} gb_blur_plan;

gb_blur_plan gb_plan_blur(double sigma, gb_blur_method method);

// A halved image has a margin: its outermost pixels see only the source's edge, so repeating them is still exact.
// Its pixel i lies at 2 i - 1.5 in the source.
static inline int gb_halved_side(int side) {
    return (side + 1) / 2 + 2;
}
