// A triangle, segment or point, and places on it.
#pragma once

#include "math/linear.h"

// A segment repeats its last corner, and a point its only one.
typedef struct {
    gb_vec3 a, b, c;
    gb_vec3 b_gradient, c_gradient; // of those corners' weights; not finite if it has no area
} gb_simplex;

gb_simplex gb_make_simplex(gb_vec3 a, gb_vec3 b, gb_vec3 c);
gb_vec3 gb_weights_on_rim(const gb_simplex *simplex, gb_vec3 point);

// The corners' weights at the place nearest to a point. None is negative, and they add up to 1.
static inline gb_vec3 gb_simplex_weights(const gb_simplex *s, gb_vec3 point) {
    gb_vec3 offset = gb_sub(point, s->a);
    double b = gb_dot(offset, s->b_gradient), c = gb_dot(offset, s->c_gradient);
    return b >= 0 && c >= 0 && b + c <= 1 ? (gb_vec3){1 - (b + c), b, c} : gb_weights_on_rim(s, point);
}

static inline gb_vec3 gb_simplex_point(const gb_simplex *s, gb_vec3 weights) {
    return gb_add(gb_scale(s->a, weights.x), gb_add(gb_scale(s->b, weights.y), gb_scale(s->c, weights.z)));
}
