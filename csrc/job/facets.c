#include "job/facets.h"

#include "base/error.h"
#include "base/memory.h"
#include "scene/maxima.h"

// Past this tangent, a single view spends too many pixels on its rim.
static const double WIDEST_SINGLE_VIEW = 2;

// Where a pixel's ray meets its facet at a depth of 1, right and down.
typedef struct {
    float x, y, z; // the ray in view axes, until a facet is chosen
    int facet;
} crossing;

// What a facet's pixels ask of it.
typedef struct {
    gb_box extent;
    double density, density_sum;
    size_t measured;
} demand;

static gb_mat4 facet_pose(int facet) {
    static const gb_vec3 backs[] = {{0, 0, 1}, {0, 0, -1}, {-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}, {0, 0, 1}};
    gb_vec3 back = backs[facet], up = back.y == 0 ? (gb_vec3){0, 1, 0} : (gb_vec3){0, 0, -back.y};
    return gb_from_columns(gb_cross(up, back), up, back, (gb_vec3){0});
}

static int cube_face(gb_vec3 ray) {
    if (fabs(ray.z) >= fabs(ray.x) && fabs(ray.z) >= fabs(ray.y)) return ray.z < 0 ? 0 : 1;
    if (fabs(ray.x) >= fabs(ray.y)) return ray.x > 0 ? 2 : 3;
    return ray.y > 0 ? 4 : 5;
}

// Returns whether they need a cube.
static bool find_rays(const gb_camera *camera, crossing *crossings) {
    bool needs_cube = camera->lens.is_wide;
    gb_vec3 rays[GB_RAY_SPAN];
    for (size_t first = 0; first < gb_pixel_count(&camera->optics);) {
        int count = gb_lens_rays(&camera->lens, &camera->optics, first, rays);
        for (int i = 0; i < count; i++, first++) {
            gb_vec3 ray = rays[i];
            needs_cube |= fmax(fabs(ray.x), fabs(ray.y)) > WIDEST_SINGLE_VIEW;
            *crossings++ = (crossing){(float)ray.x, (float)ray.y, (float)ray.z};
        }
    }
    return needs_cube;
}

// How many of the picture's pixels lie between two directions. A panorama's columns meet at its poles, so there it is
// the angle that counts, in pixels of the equator.
static double pixels_between(const gb_camera *camera, gb_vec3 a, gb_vec3 b) {
    const gb_optics *optics = &camera->optics;
    if (camera->lens.model == GB_LENS_EQUIRECTANGULAR)
        return fmax(optics->fx, optics->fy) * gb_length(gb_sub(gb_normalize(a), gb_normalize(b)));
    gb_vec3 gap = gb_sub(gb_lens_image(&camera->lens, optics, a), gb_lens_image(&camera->lens, optics, b));
    return hypot(gap.x, gap.y);
}

// The focal length at which the diagonals of a facet's pixel span one pixel of the picture, so that its centre is
// within half a pixel of every ray that falls in it.
static double density_at(const gb_camera *camera, const gb_mat4 *pose, const crossing *at) {
    const double h = 1e-6;
    gb_vec3 ray = gb_transform_direction(pose, (gb_vec3){at->x, -at->y, -1});
    gb_vec3 rising = gb_add(ray, gb_transform_direction(pose, (gb_vec3){h, h, 0}));
    gb_vec3 falling = gb_add(ray, gb_transform_direction(pose, (gb_vec3){h, -h, 0}));
    return fmax(pixels_between(camera, ray, rising), pixels_between(camera, ray, falling)) / h;
}

static void assign_facets(const gb_camera *camera, gb_facets *made, crossing *crossings, demand *demands) {
    size_t count = gb_pixel_count(&camera->optics), stride = count > 100000 ? 7 : 1; // density changes slowly
    for (crossing *at = crossings; at < crossings + count; at++) {
        gb_vec3 ray = {at->x, at->y, at->z};
        at->facet = isnan(ray.z) ? GB_BLIND_FACET : made->is_cube ? cube_face(ray) : 0;
        gb_facet *facet = &made->facets[at->facet];
        size_t index = facet->tap_count++;
        if (at->facet == GB_BLIND_FACET) continue;
        gb_vec3 local = gb_to_view_axes(&facet->optics, ray);
        at->x = (float)(local.x / -local.z), at->y = (float)(local.y / local.z);
        demand *asked = &demands[at->facet];
        asked->extent = gb_box_add(asked->extent, (gb_vec3){at->x, at->y, 0});
        if (index % stride) continue;
        double density = density_at(camera, &facet->optics.pose, at);
        asked->density = fmax(asked->density, density), asked->density_sum += density, asked->measured++;
    }
}

static bool is_within_limits(double width, double height) {
    return width <= GB_MAX_IMAGE_SIDE && height <= GB_MAX_IMAGE_SIDE && width * height <= GB_MAX_IMAGE_PIXELS;
}

// On the sides where the picture goes on into another face. Whole pixels, so that the picture's samples stay where they
// are; fewer if the facet would grow past the limits.
static void add_margin(gb_optics *optics, gb_box extent, double tangent) {
    const double edge = 0.9; // a face ends at 1, and the last sample falls short of that
    int left = extent.low.x < -edge, top = extent.low.y < -edge;
    int across = left + (extent.high.x > edge), down = top + (extent.high.y > edge);
    int pixels = (int)fmin(tangent * optics->fx, GB_MAX_IMAGE_SIDE);
    while (!is_within_limits(optics->width + across * pixels, optics->height + down * pixels)) pixels /= 2;
    optics->width += across * pixels, optics->height += down * pixels;
    optics->cx += left * pixels, optics->cy += top * pixels;
}

static bool fit_facet(gb_facet *facet, const demand *asked) {
    gb_optics *optics = &facet->optics;
    optics->fx = optics->fy = 1.03 * asked->density;
    optics->cx = -optics->fx * asked->extent.low.x, optics->cy = -optics->fy * asked->extent.low.y;
    facet->pixel_span = sqrt(2) * optics->fx * (double)asked->measured / asked->density_sum;
    double width = ceil(optics->fx * asked->extent.high.x + optics->cx) + 1;
    double height = ceil(optics->fy * asked->extent.high.y + optics->cy) + 1;
    if (!(optics->fx > 0 && is_within_limits(width, height)))
        return gb_fail(GB_ERROR_VALUE,
                       "this lens needs a pinhole view of %.0f × %.0f pixels, past the limit of %d a side and %d in "
                       "all; render it smaller, or check the distortion coefficients",
                       width, height, GB_MAX_IMAGE_SIDE, GB_MAX_IMAGE_PIXELS);
    optics->width = (int)width, optics->height = (int)height;
    return true;
}

// Each blind pixel gets one of its own, since each may have its own background.
static void fit_blind_facet(gb_facet *facet, int width) {
    facet->optics.width = width;
    facet->optics.height = (int)((facet->tap_count + (size_t)width - 1) / (size_t)width);
    facet->optics.fx = facet->optics.fy = width;
}

static gb_tap tap_at(const gb_optics *optics, const crossing *at) {
    double x = optics->fx * at->x + optics->cx, y = optics->fy * at->y + optics->cy, column = round(x), row = round(y);
    return (gb_tap){.from = (uint32_t)(row * optics->width + column),
                    .right = (int8_t)lround((x - column) * GB_TAP_STEPS),
                    .down = (int8_t)lround((y - row) * GB_TAP_STEPS)};
}

static void list_taps(gb_facets *made, const crossing *crossings, size_t count) {
    gb_tap *next = made->taps;
    for (gb_facet *facet = made->facets; facet < made->facets + GB_FACET_COUNT; facet++)
        facet->taps = next, next += facet->tap_count, facet->tap_count = 0;
    for (size_t i = 0; i < count; i++) {
        const crossing *at = &crossings[i];
        gb_facet *facet = &made->facets[at->facet];
        gb_tap tap =
            at->facet == GB_BLIND_FACET ? (gb_tap){.from = (uint32_t)facet->tap_count} : tap_at(&facet->optics, at);
        tap.to = (uint32_t)i;
        facet->taps[facet->tap_count++] = tap;
    }
}

static void make_facets(const gb_camera *camera, double margin, gb_facets *made, crossing *crossings) {
    demand demands[GB_FACET_COUNT];
    *made = (gb_facets){.is_cube = find_rays(camera, crossings), .holders = 1};
    for (int i = 0; i < GB_FACET_COUNT; i++) {
        made->facets[i] = (gb_facet){{facet_pose(i)}, 1};
        demands[i] = (demand){GB_EMPTY_BOX};
    }
    assign_facets(camera, made, crossings, demands);
    for (int i = 0; i < GB_BLIND_FACET; i++) {
        if (!made->facets[i].tap_count) continue;
        if (!fit_facet(&made->facets[i], &demands[i])) return;
        if (made->is_cube) add_margin(&made->facets[i].optics, demands[i].extent, margin);
    }
    fit_blind_facet(&made->facets[GB_BLIND_FACET], camera->optics.width);
    list_taps(made, crossings, gb_pixel_count(&camera->optics));
}

static gb_facets *cached_facets(gb_renderer *renderer, const gb_camera *camera, double margin) {
    const gb_optics *o = &camera->optics;
    double shape[] = {camera->lens.model, o->width, o->height, o->fx, o->fy, o->cx, o->cy, o->skew, margin};
    uint64_t key = gb_hash_bytes(gb_hash_text(0, "facets"), shape, sizeof shape);
    key = gb_hash_bytes(key, camera->lens.coefficients, sizeof camera->lens.coefficients);
    gb_facets *made = gb_cache_get(&renderer->cache, key);
    if (made) return made;
    size_t bytes = sizeof *made + gb_pixel_count(o) * sizeof(gb_tap);
    crossing *crossings = gb_allocate(gb_pixel_count(o), sizeof *crossings);
    made = crossings ? gb_allocate_raw(bytes, 1) : NULL;
    if (made) make_facets(camera, margin, made, crossings);
    free(crossings);
    return gb_cache_put(&renderer->cache, key, (gb_cached){made, gb_facets_release, NULL, bytes});
}

gb_facets *gb_facets_acquire(gb_renderer *renderer, const gb_camera *camera, double margin) {
    gb_facets *facets = cached_facets(renderer, camera, margin);
    if (facets) facets->holders++;
    return facets;
}

void gb_facets_release(void *facets) {
    if (facets && --((gb_facets *)facets)->holders == 0) free(facets);
}
