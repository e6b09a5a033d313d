#include "math/linear.h"

gb_box gb_box_union(gb_box a, gb_box b) {
    return gb_box_is_empty(b) ? a : gb_box_add(gb_box_add(a, b.low), b.high);
}

gb_box gb_box_transform(const gb_mat4 *a, gb_box box) {
    if (gb_box_is_empty(box)) return box;
    gb_vec3 center = gb_transform_point(a, gb_box_center(box));
    gb_vec3 half = {gb_box_reach(box, gb_row(a, 0)), gb_box_reach(box, gb_row(a, 1)), gb_box_reach(box, gb_row(a, 2))};
    return (gb_box){gb_sub(center, half), gb_add(center, half)};
}

gb_mat4 gb_multiply(const gb_mat4 *a, const gb_mat4 *b) {
    gb_mat4 product = {0};
    for (int row = 0; row < 4; row++)
        for (int k = 0; k < 4; k++)
            for (int column = 0; column < 4; column++) product.m[row][column] += a->m[row][k] * b->m[k][column];
    return product;
}

gb_mat4 gb_from_columns(gb_vec3 x, gb_vec3 y, gb_vec3 z, gb_vec3 t) {
    return (gb_mat4){{{x.x, y.x, z.x, t.x}, {x.y, y.y, z.y, t.y}, {x.z, y.z, z.z, t.z}, {0, 0, 0, 1}}};
}

double gb_determinant(const gb_mat4 *a) {
    return gb_dot(gb_row(a, 0), gb_cross(gb_row(a, 1), gb_row(a, 2)));
}

gb_mat4 gb_affine_inverse(const gb_mat4 *a) {
    double determinant = gb_determinant(a);
    double factor = determinant != 0 ? 1 / determinant : 0;
    gb_vec3 x = gb_row(a, 0), y = gb_row(a, 1), z = gb_row(a, 2), origin = {0};
    gb_mat4 inverse = gb_from_columns(gb_scale(gb_cross(y, z), factor), gb_scale(gb_cross(z, x), factor),
                                      gb_scale(gb_cross(x, y), factor), origin);
    return gb_rebase(&inverse, gb_scale(gb_column(a, 3), -1), origin);
}

gb_mat4 gb_rebase(const gb_mat4 *a, gb_vec3 from, gb_vec3 to) {
    gb_vec3 translation = gb_add(gb_transform_direction(a, from), gb_sub(gb_column(a, 3), to));
    return gb_from_columns(gb_column(a, 0), gb_column(a, 1), gb_column(a, 2), translation);
}

gb_mat4 gb_pose_along(gb_vec3 eye, gb_vec3 forward) {
    gb_vec3 back = gb_normalize(gb_scale(forward, -1));
    gb_vec3 up = fabs(back.y) < 0.999 ? (gb_vec3){0, 1, 0} : (gb_vec3){0, 0, -back.y};
    gb_vec3 right = gb_normalize(gb_cross(up, back));
    return gb_from_columns(right, gb_cross(back, right), back, eye);
}

void gb_store_matrix(const gb_mat4 *a, float destination[16]) {
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 4; column++) destination[4 * column + row] = (float)a->m[row][column];
}
