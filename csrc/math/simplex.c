#include "math/simplex.h"

static double along_edge(gb_vec3 from, gb_vec3 to, gb_vec3 point) {
    gb_vec3 edge = gb_sub(to, from);
    return fmin(fmax(gb_dot(gb_sub(point, from), edge) / gb_dot(edge, edge), 0), 1); // fmax turns NaN into 0
}

gb_vec3 gb_weights_on_rim(const gb_simplex *s, gb_vec3 point) {
    double ab = along_edge(s->a, s->b, point), bc = along_edge(s->b, s->c, point), ca = along_edge(s->c, s->a, point);
    gb_vec3 candidates[] = {{1 - ab, ab, 0}, {0, 1 - bc, bc}, {ca, 0, 1 - ca}}, best = candidates[0];
    double least = INFINITY;
    for (int i = 0; i < 3; i++) {
        double gap = gb_length(gb_sub(gb_simplex_point(s, candidates[i]), point));
        if (gap < least) least = gap, best = candidates[i];
    }
    return best;
}

gb_simplex gb_make_simplex(gb_vec3 a, gb_vec3 b, gb_vec3 c) {
    gb_vec3 ab = gb_sub(b, a), ac = gb_sub(c, a), normal = gb_cross(ab, ac);
    normal = gb_scale(normal, 1 / gb_dot(normal, normal));
    return (gb_simplex){a, b, c, gb_cross(ac, normal), gb_cross(normal, ab)};
}
