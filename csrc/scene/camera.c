#include "scene/camera.h"

#include "base/error.h"
#include "base/share.h"
#include "math/depth.h"
#include "math/lens_depth.h"
#include "scene/maxima.h"
#include "scene/node.h"

#include <string.h>

// Poses from text files are rounded to a few decimals.
static const double RIGID_TOLERANCE = 2e-3;

static double distance_from_rigid(const gb_mat4 *pose) {
    double worst = 0;
    for (int i = 0; i < 3; i++)
        for (int k = 0; k < 3; k++)
            worst = fmax(worst, fabs(gb_dot(gb_column(pose, i), gb_column(pose, k)) - (i == k)));
    return worst;
}

// Newton's iteration for the nearest rotation.
static void make_rigid(gb_mat4 *pose) {
    for (int step = 0; step < 4 && distance_from_rigid(pose) > 1e-14; step++) {
        gb_mat4 inverse = gb_affine_inverse(pose);
        for (int row = 0; row < 3; row++)
            for (int column = 0; column < 3; column++)
                pose->m[row][column] = (pose->m[row][column] + inverse.m[column][row]) / 2;
    }
    memcpy(pose->m[3], (double[]){0, 0, 0, 1}, sizeof pose->m[3]);
}

static bool check_planes(const gb_optics *optics) {
    if (!optics->is_orthographic && optics->near < GB_AUTOMATIC_NEAR)
        return gb_fail(GB_ERROR_VALUE, "near must be above 0 (at least 2**-30), not %g; None clips nothing",
                       optics->near);
    if (optics->is_orthographic && isinf(optics->far))
        return gb_fail(GB_ERROR_VALUE, "far must be finite for an orthographic camera; None fits it to the scene");
    double near = isnan(optics->near) ? (optics->is_orthographic ? 0 : GB_AUTOMATIC_NEAR) : optics->near;
    return !(optics->far <= near) ||
           gb_fail(GB_ERROR_VALUE, "far (%g) must be greater than near (%g)", optics->far, near);
}

static bool settle(gb_object *object) {
    gb_optics *optics = &((gb_camera *)object)->optics;
    gb_lens *lens = &((gb_camera *)object)->lens;
    if (lens->model != GB_LENS_NONE && optics->is_orthographic)
        return gb_fail(GB_ERROR_VALUE, "an orthographic camera takes no lens");
    if (!gb_check_affine("the camera's pose", &optics->pose) || !check_planes(optics)) return false;
    if (distance_from_rigid(&optics->pose) > RIGID_TOLERANCE || gb_determinant(&optics->pose) < 0)
        return gb_fail(
            GB_ERROR_VALUE,
            "the camera's pose must be rigid: a rotation and a translation, with no scale, shear or mirroring");
    if ((double)optics->width * optics->height > GB_MAX_IMAGE_PIXELS)
        return gb_fail(GB_ERROR_VALUE, "width × height (%d × %d) is past the limit of %d pixels; render it in tiles",
                       optics->width, optics->height, GB_MAX_IMAGE_PIXELS);
    make_rigid(&optics->pose);
    gb_lens_settle(lens, optics);
    return true;
}

#define OPTICS(member, kind) .name = #member, .offset = offsetof(gb_camera, optics.member), .type = GB_FIELD_##kind

static const gb_field fields[] = {
    {OPTICS(pose, NUMBERS), GB_IDENTITY_MATRIX},
    {OPTICS(width, INTEGER), .initial = {640}, .min = 1, .max = GB_MAX_IMAGE_SIDE},
    {OPTICS(height, INTEGER), .initial = {480}, .min = 1, .max = GB_MAX_IMAGE_SIDE},
    {OPTICS(fx, NUMBERS), .initial = {480}, .min = 1 / GB_HUGE, .max = GB_HUGE},
    {OPTICS(fy, NUMBERS), .initial = {480}, .min = 1 / GB_HUGE, .max = GB_HUGE},
    {OPTICS(cx, NUMBERS), .initial = {319.5}},
    {OPTICS(cy, NUMBERS), .initial = {239.5}},
    {OPTICS(skew, NUMBERS)},
    {OPTICS(near, NUMBERS), .optional = true, .initial = {NAN}},
    {OPTICS(far, NUMBERS), .optional = true, .initial = {NAN}, .min = -GB_HUGE, .max = INFINITY},
    {OPTICS(is_orthographic, FLAG)},
    {"lens", offsetof(gb_camera, lens.model), .type = GB_FIELD_CHOICE,
     GB_CHOICES("none", "distorted", "fisheye", "equirectangular")},
    {"distortion", offsetof(gb_camera, lens.coefficients), .type = GB_FIELD_NUMBERS, .shape = "8"},
};

const gb_class gb_camera_class = {"camera", sizeof(gb_camera), GB_FIELDS(fields), .settle = settle};

const gb_optics *gb_optics_of(const gb_object *camera) {
    return gb_expect(camera, &gb_camera_class, "camera") ? &((const gb_camera *)camera)->optics : NULL;
}

static const gb_lens *lens_of(const gb_object *camera) {
    return &((const gb_camera *)camera)->lens;
}

static bool with_planes(const gb_object *camera, gb_optics *result) {
    const gb_optics *optics = gb_optics_of(camera);
    return optics && gb_optics_require_planes(optics, result);
}

bool gb_camera_projection(const gb_object *camera, double matrix[16]) {
    gb_optics optics;
    if (!with_planes(camera, &optics)) return false;
    if (lens_of(camera)->model != GB_LENS_NONE)
        return gb_fail(GB_ERROR_VALUE, "no matrix describes a distorted, fisheye or 360° camera; use camera.project");
    gb_mat4 projection = gb_optics_projection(&optics);
    memcpy(matrix, &projection, sizeof projection);
    return true;
}

typedef struct {
    const gb_lens *lens;
    const gb_optics *optics;
    const double *points;
    double *projected;
} projection;

static void project_some(const void *context, size_t first, size_t end) {
    const projection *p = context;
    for (size_t i = first; i < end; i++) {
        gb_vec3 pixel = gb_lens_project(p->lens, p->optics, gb_vec3_at(p->points + 3 * i));
        memcpy(p->projected + 3 * i, &pixel, sizeof pixel);
    }
}

bool gb_project(const gb_object *camera, const double *points, size_t count, double *projected) {
    enum { PIECE = 8192 };
    const gb_optics *optics = gb_optics_of(camera);
    if (optics) gb_share(count, PIECE, project_some, &(projection){lens_of(camera), optics, points, projected});
    return optics;
}

bool gb_unproject(const gb_object *camera, const float *depth, float *positions) {
    const gb_optics *optics = gb_optics_of(camera);
    if (!optics) return false;
    if (lens_of(camera)->model == GB_LENS_NONE)
        gb_positions_from_depth(optics, depth, positions);
    else
        gb_lens_positions(lens_of(camera), optics, depth, positions);
    return true;
}

bool gb_normals_from_depth(const gb_object *camera, const float *depth, float *normals) {
    const gb_optics *optics = gb_optics_of(camera);
    if (!optics) return false;
    if (lens_of(camera)->model != GB_LENS_NONE) return gb_lens_normals(lens_of(camera), optics, depth, normals);
    gb_normals_from_depth_image(optics, depth, normals);
    return true;
}

bool gb_linearize_depth(const gb_object *camera, const float *raw_depth, size_t count, float *depth) {
    gb_optics optics;
    if (!with_planes(camera, &optics)) return false;
    gb_depth_from_raw(&optics, raw_depth, count, depth);
    return true;
}
