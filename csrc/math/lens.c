#include "math/lens.h"

#include "base/memory.h"
#include "base/vectorised.h"

// Right and down from the axis. Before distortion its length is the tangent of a ray's angle, or for a fisheye the
// angle.
typedef struct {
    double x, y;
} offset;

static const double WIDEST_PINHOLE = 89 * GB_PI / 180, WIDEST_FISHEYE = 135 * GB_PI / 180;
static const double SOLVED = 1e-20; // a squared miss

GB_INLINE double squared(offset p) {
    return p.x * p.x + p.y * p.y;
}

GB_INLINE double radial_factor(const gb_lens *lens, double r2) {
    const double *k = lens->coefficients;
    if (lens->model == GB_LENS_FISHEYE) return 1 + r2 * (k[0] + r2 * (k[1] + r2 * (k[2] + r2 * k[3])));
    return (1 + r2 * (k[0] + r2 * (k[1] + r2 * k[4]))) / (1 + r2 * (k[5] + r2 * (k[6] + r2 * k[7])));
}

GB_INLINE offset tangential(const gb_lens *lens) {
    return lens->model == GB_LENS_FISHEYE ? (offset){0} : (offset){lens->coefficients[3], lens->coefficients[2]};
}

GB_INLINE offset distort(const gb_lens *lens, offset p) {
    offset t = tangential(lens);
    double r2 = squared(p), factor = radial_factor(lens, r2) + 2 * (t.x * p.x + t.y * p.y);
    return (offset){p.x * factor + t.x * r2, p.y * factor + t.y * r2};
}

GB_INLINE offset miss(const gb_lens *lens, offset p, offset target) {
    offset image = distort(lens, p);
    return (offset){image.x - target.x, image.y - target.y};
}

GB_INLINE offset newton_step(const gb_lens *lens, offset p, offset error) {
    const double h = 1e-7;
    offset t = tangential(lens);
    double r2 = squared(p), radial = radial_factor(lens, r2), growth = (radial_factor(lens, r2 + h) - radial) * (2 / h);
    // The Jacobian is symmetric.
    double xx = radial + p.x * (growth * p.x + 6 * t.x) + 2 * t.y * p.y;
    double yy = radial + p.y * (growth * p.y + 6 * t.y) + 2 * t.x * p.x;
    double xy = growth * p.x * p.y + 2 * (t.x * p.y + t.y * p.x), scale = 1 / (xx * yy - xy * xy);
    return (offset){scale * (xy * error.y - yy * error.x), scale * (xy * error.x - xx * error.y)};
}

// Newton's method, with steps halved until they gain and stay within reach. NaN if there is no answer.
static offset undistort(const gb_lens *lens, offset target) {
    enum { MAX_TRIES = 80 };
    double radius = sqrt(squared(target)), shrink = fmin(1, 0.8 * lens->reach / radius);
    offset p = {target.x * shrink, target.y * shrink}, error = miss(lens, p, target), step = {0};
    bool gained = true;
    for (int i = 0; i < MAX_TRIES && radius <= lens->image_radius; i++) {
        if (squared(error) < SOLVED) return p;
        step = gained ? newton_step(lens, p, error) : (offset){step.x / 2, step.y / 2};
        offset next = {p.x + step.x, p.y + step.y}, next_error = miss(lens, next, target);
        gained = squared(next) <= lens->reach * lens->reach && squared(next_error) < squared(error);
        if (gained) p = next, error = next_error;
    }
    return (offset){NAN, NAN};
}

// Plain Newton steps for many targets at once. Most lenses need no more.
GB_INLINE void undistort_together(gb_lens lens, gb_lens_model model, const offset *targets, int count,
                                  offset *restrict found) {
    enum { MAX_STEPS = 8 };
    lens.model = (int)model; // a constant, so that the loop has no branch
    for (int i = 0; i < count; i++) found[i] = targets[i];
    for (int steps = 0, unsolved = 1; steps < MAX_STEPS && unsolved; steps++) {
        unsolved = 0;
        for (int i = 0; i < count; i++) {
            offset error = miss(&lens, found[i], targets[i]), step = newton_step(&lens, found[i], error);
            found[i].x += step.x, found[i].y += step.y;
            unsolved += squared(error) > 1e-12; // a step about squares the miss
        }
    }
}

// Where the image folds back on itself, a target has a second answer, which is not the one that is seen.
GB_INLINE bool is_answer(const gb_lens *lens, offset p, offset target) {
    offset beyond = distort(lens, (offset){1.0001 * p.x, 1.0001 * p.y});
    return squared(miss(lens, p, target)) < SOLVED && squared(p) <= lens->reach * lens->reach &&
           squared(beyond) >= squared(target);
}

GB_VECTORISED static void undistort_span(const gb_lens *lens, const offset *targets, int count, offset *found) {
    if (lens->model == GB_LENS_FISHEYE)
        undistort_together(*lens, GB_LENS_FISHEYE, targets, count, found);
    else
        undistort_together(*lens, GB_LENS_DISTORTED, targets, count, found);
    for (int i = 0; i < count; i++)
        if (!is_answer(lens, found[i], targets[i])) found[i] = undistort(lens, targets[i]);
}

GB_INLINE offset offset_of_pixel(const gb_optics *optics, double column, double row) {
    double y = (row - optics->cy) / optics->fy;
    return (offset){(column - optics->cx - optics->skew * y) / optics->fx, y};
}

static void find_reach(gb_lens *lens) {
    enum { STEPS = 1080 };
    lens->reach = lens->image_radius = 0;
    for (int i = 1; i <= STEPS; i++) {
        double r = lens->model == GB_LENS_FISHEYE ? WIDEST_FISHEYE * i / STEPS : tan(WIDEST_PINHOLE * i / STEPS);
        double radius = r * radial_factor(lens, r * r);
        if (!(radius > lens->image_radius)) break;
        lens->reach = r, lens->image_radius = radius;
    }
    lens->image_radius += 3 * sqrt(squared(tangential(lens))) * lens->reach * lens->reach;
}

static bool fisheye_is_wide(const gb_lens *lens, const gb_optics *optics) {
    double level = squared(distort(lens, (offset){GB_PI / 2, 0})) * (1 - 1e-9);
    for (int corner = 0; corner < 4 && lens->reach > GB_PI / 2 - 1e-9; corner++) {
        double column = corner & 1 ? optics->width : 0, row = corner & 2 ? optics->height : 0;
        if (squared(offset_of_pixel(optics, column - 0.5, row - 0.5)) >= level) return true;
    }
    return false;
}

void gb_lens_settle(gb_lens *lens, const gb_optics *optics) {
    if (lens->model == GB_LENS_DISTORTED || lens->model == GB_LENS_FISHEYE) find_reach(lens);
    lens->is_wide =
        lens->model == GB_LENS_EQUIRECTANGULAR || (lens->model == GB_LENS_FISHEYE && fisheye_is_wide(lens, optics));
}

static offset bend(const gb_lens *lens, gb_vec3 v) {
    if (lens->model == GB_LENS_EQUIRECTANGULAR) return (offset){atan2(v.x, -v.z), atan2(-v.y, hypot(v.x, v.z))};
    if (lens->model != GB_LENS_FISHEYE) return distort(lens, (offset){v.x / -v.z, v.y / v.z});
    double aside = sqrt(v.x * v.x + v.y * v.y), angle = atan2(aside, -v.z);
    return distort(lens, aside > 0 ? (offset){angle * v.x / aside, -angle * v.y / aside} : (offset){angle, 0});
}

// `p` is already undistorted.
static gb_vec3 unbend(const gb_lens *lens, offset p) {
    if (lens->model == GB_LENS_EQUIRECTANGULAR) return (gb_vec3){sin(p.x) * cos(p.y), -sin(p.y), -cos(p.x) * cos(p.y)};
    if (lens->model != GB_LENS_FISHEYE) return isnan(p.x) ? (gb_vec3){NAN, NAN, NAN} : (gb_vec3){p.x, -p.y, -1};
    double angle = sqrt(squared(p)), scale = angle == 0 ? 1 : sin(angle) / angle;
    return (gb_vec3){p.x * scale, -p.y * scale, -cos(angle)};
}

gb_vec3 gb_lens_image(const gb_lens *lens, const gb_optics *optics, gb_vec3 direction) {
    offset p = bend(lens, direction);
    return (gb_vec3){optics->fx * p.x + optics->skew * p.y + optics->cx, optics->fy * p.y + optics->cy,
                     gb_lens_depth(lens, direction)};
}

gb_vec3 gb_lens_project(const gb_lens *lens, const gb_optics *optics, gb_vec3 point) {
    if (lens->model == GB_LENS_NONE) return gb_optics_project(optics, point);
    return gb_lens_image(lens, optics, gb_to_view_axes(optics, gb_sub(point, gb_eye(optics))));
}

int gb_lens_rays(const gb_lens *lens, const gb_optics *optics, size_t first, gb_vec3 *rays) {
    int row = (int)(first / (size_t)optics->width), column = (int)(first % (size_t)optics->width);
    int count = GB_MIN(GB_RAY_SPAN, optics->width - column);
    offset targets[GB_RAY_SPAN] = {0}, undistorted[GB_RAY_SPAN];
    for (int i = 0; i < count; i++) targets[i] = offset_of_pixel(optics, column + i, row);
    bool is_panorama = lens->model == GB_LENS_EQUIRECTANGULAR;
    if (!is_panorama) undistort_span(lens, targets, count, undistorted);
    for (int i = 0; i < count; i++) {
        rays[i] = unbend(lens, is_panorama ? targets[i] : undistorted[i]);
        if (lens->model == GB_LENS_FISHEYE && !lens->is_wide) rays[i] = gb_scale(rays[i], -1 / rays[i].z);
    }
    return count;
}
