// A triangle, segment or point, and places on it.
#pragma once

#include "math/linear.h"

// A segment repeats its last corner, and a point its only one.
typedef struct {
    gb_vec3 a, b, c;
} gb_simplex;

// The corners' weights at the place nearest to a point. None is negative, and they add up to 1.
gb_vec3 gb_simplex_weights(const gb_simplex *simplex, gb_vec3 point);

static inline gb_vec3 gb_simplex_point(const gb_simplex *s, gb_vec3 weights) {
    return gb_add(gb_scale(s->a, weights.x), gb_add(gb_scale(s->b, weights.y), gb_scale(s->c, weights.z)));
}
