// Vectors, matrices and boxes in double precision, which cglm lacks. Placement is worked out with these, and only
// becomes float32 once the eye has been subtracted.
#pragma once

#include <math.h>
#include <stdbool.h>

#define GB_PI 3.14159265358979323846

typedef struct {
    double x, y, z;
} gb_vec3;

// Row-major; multiplies column vectors.
typedef struct {
    double m[4][4];
} gb_mat4;

// Empty while low > high.
typedef struct {
    gb_vec3 low, high;
} gb_box;

#define GB_IDENTITY ((gb_mat4){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}})
#define GB_EMPTY_BOX ((gb_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline gb_vec3 gb_vec3_at(const double *xyz) {
    return (gb_vec3){xyz[0], xyz[1], xyz[2]};
}

static inline gb_vec3 gb_add(gb_vec3 a, gb_vec3 b) {
    return (gb_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline gb_vec3 gb_sub(gb_vec3 a, gb_vec3 b) {
    return (gb_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline gb_vec3 gb_scale(gb_vec3 a, double factor) {
    return (gb_vec3){a.x * factor, a.y * factor, a.z * factor};
}

static inline double gb_dot(gb_vec3 a, gb_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline gb_vec3 gb_cross(gb_vec3 a, gb_vec3 b) {
    return (gb_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double gb_length(gb_vec3 a) {
    return sqrt(gb_dot(a, a));
}

// Zero stays zero.
static inline gb_vec3 gb_normalize(gb_vec3 a) {
    double length = gb_length(a);
    return length > 0 ? gb_scale(a, 1 / length) : a;
}

static inline gb_vec3 gb_column(const gb_mat4 *a, int column) {
    return (gb_vec3){a->m[0][column], a->m[1][column], a->m[2][column]};
}

// The first three entries of a row.
static inline gb_vec3 gb_row(const gb_mat4 *a, int row) {
    return gb_vec3_at(a->m[row]);
}

static inline gb_vec3 gb_transform_direction(const gb_mat4 *a, gb_vec3 v) {
    return (gb_vec3){gb_dot(gb_row(a, 0), v), gb_dot(gb_row(a, 1), v), gb_dot(gb_row(a, 2), v)};
}

static inline gb_vec3 gb_transform_point(const gb_mat4 *a, gb_vec3 p) {
    return gb_add(gb_transform_direction(a, p), gb_column(a, 3));
}

static inline void gb_store3(gb_vec3 v, float *destination) {
    destination[0] = (float)v.x, destination[1] = (float)v.y, destination[2] = (float)v.z;
}

static inline gb_vec3 gb_abs(gb_vec3 v) {
    return (gb_vec3){fabs(v.x), fabs(v.y), fabs(v.z)};
}

static inline gb_box gb_box_add(gb_box box, gb_vec3 p) {
    return (gb_box){
        {p.x < box.low.x ? p.x : box.low.x, p.y < box.low.y ? p.y : box.low.y, p.z < box.low.z ? p.z : box.low.z},
        {p.x > box.high.x ? p.x : box.high.x, p.y > box.high.y ? p.y : box.high.y,
         p.z > box.high.z ? p.z : box.high.z}};
}

static inline bool gb_box_is_empty(gb_box box) {
    return !(box.low.x <= box.high.x);
}

static inline gb_vec3 gb_box_center(gb_box box) {
    return gb_scale(gb_add(box.low, box.high), 0.5);
}

static inline gb_vec3 gb_box_half_size(gb_box box) {
    return gb_scale(gb_sub(box.high, box.low), 0.5);
}

// Bits 0, 1 and 2 of the index choose the high side of x, y and z.
static inline gb_vec3 gb_box_corner(gb_box box, int index) {
    return (gb_vec3){(index & 1 ? box.high : box.low).x, (index & 2 ? box.high : box.low).y,
                     (index & 4 ? box.high : box.low).z};
}

// How far a box reaches from its centre along a direction.
static inline double gb_box_reach(gb_box box, gb_vec3 direction) {
    return gb_dot(gb_box_half_size(box), gb_abs(direction));
}

gb_box gb_box_union(gb_box a, gb_box b);
// The box around a transformed box.
gb_box gb_box_transform(const gb_mat4 *a, gb_box box);

gb_mat4 gb_multiply(const gb_mat4 *a, const gb_mat4 *b);
gb_mat4 gb_from_columns(gb_vec3 x, gb_vec3 y, gb_vec3 z, gb_vec3 translation);
// Of the upper 3×3.
double gb_determinant(const gb_mat4 *a);
// Of an affine matrix; all zeros in the upper rows if it has none.
gb_mat4 gb_affine_inverse(const gb_mat4 *a);
// The matrix that takes a point relative to `from` to a point relative to `to`.
gb_mat4 gb_rebase(const gb_mat4 *a, gb_vec3 from, gb_vec3 to);
// A pose at `eye` that looks along `forward`, with any roll that is a continuous choice for most directions.
gb_mat4 gb_pose_along(gb_vec3 eye, gb_vec3 forward);
// Column-major float32, as GLSL and cglm want it.
void gb_store_matrix(const gb_mat4 *a, float destination[16]);
