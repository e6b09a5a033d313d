#include "math/simplex.h"

static double along_edge(gb_vec3 from, gb_vec3 to, gb_vec3 point) {
    gb_vec3 edge = gb_sub(to, from);
    return fmin(fmax(gb_dot(gb_sub(point, from), edge) / gb_dot(edge, edge), 0), 1); // fmax turns NaN into 0
}

static gb_vec3 weights_on_rim(const gb_simplex *s, gb_vec3 point) {
    double ab = along_edge(s->a, s->b, point), bc = along_edge(s->b, s->c, point), ca = along_edge(s->c, s->a, point);
    gb_vec3 candidates[] = {{1 - ab, ab, 0}, {0, 1 - bc, bc}, {ca, 0, 1 - ca}}, best = candidates[0];
    double least = INFINITY;
    for (int i = 0; i < 3; i++) {
        double gap = gb_length(gb_sub(gb_simplex_point(s, candidates[i]), point));
        if (gap < least) least = gap, best = candidates[i];
    }
    return best;
}

gb_vec3 gb_simplex_weights(const gb_simplex *s, gb_vec3 point) {
    gb_vec3 ab = gb_sub(s->b, s->a), ac = gb_sub(s->c, s->a), ap = gb_sub(point, s->a), normal = gb_cross(ab, ac);
    double scale = 1 / gb_dot(normal, normal);
    double b = gb_dot(gb_cross(ap, ac), normal) * scale, c = gb_dot(gb_cross(ab, ap), normal) * scale;
    return b >= 0 && c >= 0 && b + c <= 1 ? (gb_vec3){1 - (b + c), b, c} : weights_on_rim(s, point);
}
