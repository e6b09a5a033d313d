#include "job/resample.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/share.h"
#include "job/gather.h"
#include "frame/planes.h"

#include <float.h>
#include <string.h>

// One facet's outputs, on their way into the picture.
typedef struct {
    const gb_shot *whole;
    const gb_facet *facet;
    bool is_cube;
    void *const *arrays; // the facet's, in the order of the requests
    gb_rays rays;        // the facet's, in the camera's view space
    gb_depth_terms depth_terms;
    double depth_scale;
    const float *depth, *view_normal; // the facet's, if a conversion needs them
    const float *alpha;               // the facet's, if smoothing must spare a background image
} transfer;

// Rewrites a value that is in the facet's terms in the camera's.
typedef void (*conversion)(const transfer *t, uint32_t from, void *value);

static float depth_at(const transfer *t, uint32_t from) {
    div_t pixel = div((int)from, t->facet->optics.width);
    if (t->depth[from] == 0) return 0;
    gb_vec3 point = gb_along_ray(&t->facet->optics, &t->rays, pixel.rem, pixel.quot, t->depth[from]);
    // A sample can lie just behind the eye's plane although its pixel's centre does not.
    return fmaxf((float)gb_lens_depth(&t->whole->camera->lens, point), FLT_MIN);
}

static void convert_depth(const transfer *t, uint32_t from, void *value) {
    *(float *)value = depth_at(t, from);
}

static void convert_raw_depth(const transfer *t, uint32_t from, void *value) {
    float depth = depth_at(t, from);
    *(float *)value = depth == 0 ? 0 : (float)fmin(fmax(t->depth_terms.b / depth - t->depth_terms.d, FLT_MIN), 1);
}

// `flip` is -1 for OpenCV's axes.
static void turn_normal(const transfer *t, const float *normal, float flip, float *turned) {
    gb_vec3 v =
        gb_transform_direction(&t->facet->optics.pose, (gb_vec3){normal[0], flip * normal[1], flip * normal[2]});
    gb_store3((gb_vec3){v.x, flip * v.y, flip * v.z}, turned);
}

static void convert_view_normal(const transfer *t, uint32_t from, void *value) {
    (void)from;
    turn_normal(t, value, 1, value);
}

static void convert_opencv_normal(const transfer *t, uint32_t from, void *value) {
    (void)from;
    turn_normal(t, value, -1, value);
}

static void convert_depth_normals(const transfer *t, uint32_t from, void *value) {
    float depth = depth_at(t, from), normal[3];
    turn_normal(t, t->view_normal + 3 * (size_t)from, 1, normal);
    gb_encode_depth_normals(&depth, normal, 1, t->depth_scale, value);
}

static void convert_pixel(const transfer *t, uint32_t from, void *value) {
    (void)from;
    float *pixel = value;
    if (isnan(pixel[0])) return;
    const gb_camera *camera = t->whole->camera;
    gb_vec3 ray = gb_along_ray(&t->facet->optics, &t->rays, pixel[0], pixel[1], 1);
    gb_vec3 image = gb_lens_image(&camera->lens, &camera->optics, ray);
    pixel[0] = (float)image.x, pixel[1] = (float)image.y;
    bool is_inside = pixel[0] > -0.5 && pixel[0] < camera->optics.width - 0.5 && pixel[1] > -0.5 &&
                     pixel[1] < camera->optics.height - 0.5;
    if (!is_inside) pixel[0] = pixel[1] = NAN; // a facet sees a little more than the picture
}

typedef struct {
    const char *output;
    conversion convert;
    bool is_for_cubes; // a single facet shares the camera's axes, and needs none
    bool needs_depth, needs_normal;
} conversion_row;

static conversion_row conversion_of(gb_request request, bool is_cube) {
    static const conversion_row rows[] = {
        {"depth", convert_depth, true, .needs_depth = true},
        {"raw_depth", convert_raw_depth, true, .needs_depth = true},
        {"view_normal", convert_view_normal, true},
        {"opencv_normal", convert_opencv_normal, true},
        {"depth_normals", convert_depth_normals, true, .needs_depth = true, .needs_normal = true},
        {"reflection_hit", convert_pixel},
    };
    for (size_t i = 0; request.output && i < GB_COUNT(rows); i++)
        if (!strcmp(rows[i].output, request.output->name) && (is_cube || !rows[i].is_for_cubes)) return rows[i];
    return (conversion_row){0};
}

static size_t bytes_per_pixel(const gb_shot *whole, gb_request request) {
    gb_array layout = gb_request_layout(request, whole->settings, &whole->optics).array;
    return gb_array_bytes(&layout) / gb_pixel_count(&whole->optics);
}

static void transfer_output(const transfer *t, size_t index) {
    const void *source = t->arrays[index];
    gb_request request = t->whole->requests->items[index];
    size_t size = bytes_per_pixel(t->whole, request);
    char *destination = t->whole->destinations[index];
    gb_gather_nearest(t->facet, source, destination, size);
    if (gb_averaged_buffer(t->whole, index)) {
        gb_array picture = gb_request_layout(request, t->whole->settings, &t->whole->optics).array;
        picture.data = destination;
        gb_gather_smooth(t->facet, source, t->alpha, &picture);
    }
    conversion convert = conversion_of(request, t->is_cube).convert;
    for (const gb_tap *tap = t->facet->taps; convert && tap < t->facet->taps + t->facet->tap_count; tap++)
        convert(t, tap->from, destination + tap->to * size);
}

static void transfer_taps(const void *context, size_t first, size_t end) {
    transfer t = *(const transfer *)context;
    gb_facet part = *t.facet;
    part.taps += first, part.tap_count = end - first, t.facet = &part;
    for (size_t i = 0; i < t.whole->requests->count; i++) transfer_output(&t, i);
}

// The caller's background as the facet sees it. Pixels that the picture does not take repeat a neighbour, since
// refraction and FXAA may still read them.
static gb_block *facet_background(const gb_array *image, const gb_facet *facet) {
    size_t width = (size_t)facet->optics.width, count = gb_pixel_count(&facet->optics);
    size_t size = 4 * gb_dtype_size(image->dtype);
    gb_block *block = gb_block_new(&(gb_array){image->dtype, 3, {(size_t)facet->optics.height, width, 4}});
    uint32_t *owners = block ? gb_allocate(count, sizeof *owners) : NULL; // one more than the picture's pixel
    for (size_t i = 0; owners && i < facet->tap_count; i++) owners[facet->taps[i].from] = facet->taps[i].to + 1;
    uint32_t latest = facet->taps[0].to + 1;
    for (size_t i = 0; owners && i < count; i++) {
        uint32_t nearby = owners[i] || i < width ? owners[i] : owners[i - width];
        if (nearby) latest = nearby;
        memcpy((char *)block->array.data + i * size, (const char *)image->data + (latest - 1) * size, size);
    }
    free(owners);
    return block;
}

static void shoot_facet(gb_shot shot, const gb_facet *facet, bool is_cube, bool is_blind) {
    gb_settings settings = *shot.settings;
    if (is_cube && !is_blind) settings.picture_height = 2 * facet->optics.fy; // the whole face's, however it is cropped
    gb_pixels background = {0};
    if (settings.background_image) {
        background.encoded = settings.background_image->encoded;
        background.pixels = facet_background(&settings.background_image->pixels->array, facet);
        settings.background_image = &background;
    }
    const gb_optics *own = &shot.camera->optics;
    shot.settings = &settings, shot.optics = facet->optics;
    // Interpolation adds a blur of its own, with twice the variance of a one-pixel box.
    shot.pixel_span = sqrt(fmax(facet->pixel_span * facet->pixel_span - 2, 1));
    shot.optics.pose = gb_multiply(&own->pose, &facet->optics.pose);
    shot.optics.near = own->near, shot.optics.far = own->far;
    if (is_blind) { // it clips everything, and a background colour hides the sky
        shot.optics.near = GB_HUGE / 1000, shot.optics.far = INFINITY, settings.samples = 1;
        if (isnan(settings.background.x)) settings.background = shot.job->scene->background;
    }
    if (!gb_failed()) gb_shoot(&shot);
    gb_release((gb_object *)background.pixels);
}

static size_t request_named(gb_requests *requests, const char *name) {
    return gb_add_request(requests, (gb_request){gb_find_output(name), GB_BUFFER_COUNT});
}

static void draw_facet(transfer t, bool is_blind) {
    enum { TAPS_IN_A_PIECE = 8192 };
    gb_shot shot = *t.whole;
    gb_requests requests = *shot.requests;
    size_t depth = 0, normal = 0;
    for (size_t i = 0; i < shot.requests->count; i++) {
        conversion_row row = conversion_of(requests.items[i], t.is_cube);
        if (row.needs_depth) depth = request_named(&requests, "depth");
        if (row.needs_normal) normal = request_named(&requests, "view_normal");
    }
    bool spares_background = shot.settings->background_image && shot.settings->samples > 1;
    size_t alpha = spares_background ? request_named(&requests, "alpha") : 0;
    void *arrays[GB_MAX_REQUESTS] = {0};
    for (size_t i = 0; i < requests.count; i++)
        arrays[i] = gb_allocate_raw(gb_pixel_count(&t.facet->optics), bytes_per_pixel(&shot, requests.items[i]));
    shot.requests = &requests, shot.destinations = arrays;
    shoot_facet(shot, t.facet, t.is_cube, is_blind);
    t.alpha = spares_background ? arrays[alpha] : NULL;
    t.depth = arrays[depth], t.view_normal = arrays[normal], t.rays = gb_optics_rays(&t.facet->optics);
    t.arrays = arrays;
    if (!gb_failed()) gb_share(t.facet->tap_count, TAPS_IN_A_PIECE, transfer_taps, &t);
    for (size_t i = 0; i < requests.count; i++) free(arrays[i]);
}

// Trying a second size tells an array that follows the picture from one that happens to match it.
static bool follows_picture(const gb_shot *shot, gb_request request, int width, int height) {
    gb_array layout = gb_request_layout(request, shot->settings, &(gb_optics){.width = width, .height = height}).array;
    return layout.shape[0] == (size_t)height && layout.shape[1] == (size_t)width;
}

static bool check_requests(const gb_shot *shot) {
    enum { MAX_PIXELS = 40000000 }; // a view has over twice as many
    if (gb_pixel_count(&shot->optics) > MAX_PIXELS)
        return gb_fail(GB_ERROR_VALUE, "width × height (%d × %d) is past the limit of %d pixels through a lens",
                       shot->optics.width, shot->optics.height, MAX_PIXELS);
    for (size_t i = 0; i < shot->requests->count; i++) {
        gb_request request = shot->requests->items[i];
        if (follows_picture(shot, request, 16384, 16383) && follows_picture(shot, request, 3, 2)) continue;
        return gb_fail(GB_ERROR_VALUE, "the output '%s' has a size of its own, so it needs a camera without a lens",
                       gb_request_layout(request, shot->settings, &shot->optics).name);
    }
    return true;
}

static double depth_scale_of(const gb_lens *lens, const gb_optics *optics, gb_box bounds) {
    if (!lens->is_wide || isfinite(optics->far) || gb_box_is_empty(bounds)) return gb_depth_scale(optics, bounds);
    gb_vec3 away = gb_sub(gb_box_center(bounds), gb_eye(optics));
    double farthest = gb_length(gb_add(gb_abs(away), gb_box_half_size(bounds)));
    return farthest > 0 ? farthest : 1;
}

// Screen-space effects must see past a face's edge, or they would show it. A face is two tangents high.
static double margin_for(const gb_settings *settings) {
    const double widest = 0.5, bloom_sigmas = 3;
    if (settings->ssao || settings->ssr) return widest;
    return settings->bloom ? fmin(bloom_sigmas * 2 * settings->bloom->radius, widest) : 0;
}

gb_frame_facts gb_shoot_through_lens(const gb_shot *shot) {
    gb_box bounds = shot->job->snapshot.bounds;
    gb_optics optics = gb_fit_planes(&shot->optics, &shot->job->snapshot, shot->settings);
    transfer t = {shot, .depth_terms = gb_optics_depth_terms(&optics),
                  .depth_scale = depth_scale_of(&shot->camera->lens, &optics, bounds)};
    gb_facets *facets =
        check_requests(shot) ? gb_facets_acquire(shot->renderer, shot->camera, margin_for(shot->settings)) : NULL;
    for (int i = 0; facets && i < GB_FACET_COUNT && !gb_failed(); i++) {
        if (!facets->facets[i].tap_count) continue;
        if (t.facet) gb_between_frames(shot->renderer);
        t.facet = &facets->facets[i], t.is_cube = facets->is_cube;
        draw_facet(t, i == GB_BLIND_FACET);
    }
    gb_facets_release(facets);
    return (gb_frame_facts){optics.near, optics.far, t.depth_scale};
}
