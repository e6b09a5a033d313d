#include "geometry/splat.h"

#include "base/memory.h"
#include "base/vectorised.h"
#include "geometry/cull.h"
#include "scene/sprites.h"

#include <string.h>

enum { LANES = 8, CHUNK = 256 };

// A vector that changes linearly over the picture, from its value at the middle.
typedef struct {
    float middle[3], across[3], down[3];
} ray_part;

// The view, in the geometry's pivoted coordinates.
typedef struct {
    gb_culler screen;
    float depth[4];
    ray_part start, direction;
    float near, far, half_size;
    bool shows_inside;
} local_view;

// Some primitives, and the pixels that each may cover: none if `left` is past `right`, or `top` past `bottom`.
typedef struct {
    float x[CHUNK], y[CHUNK], z[CHUNK], radius[CHUNK];
    int left[CHUNK], right[CHUNK], top[CHUNK], bottom[CHUNK];
    int first, count;
} chunk;

static local_view make_local_view(const gb_view *view, const gb_item *item) {
    const gb_optics *optics = &view->optics;
    gb_mat4 model = gb_rebase(&item->world, item->geometry->pivot, view->eye), inverse = gb_affine_inverse(&model);
    gb_rays rays = gb_optics_rays(optics);
    local_view local = {gb_make_culler(optics, &view->to_clip, &model, 0), .near = (float)optics->near,
                        .far = (float)optics->far,
                        .half_size = (float)(((const gb_sprites *)item->geometry)->size / 2)};
    for (int i = 0; i < 4; i++) local.depth[i] = (float)gb_dot(rays.forward, gb_column(&model, i));
    gb_vec3 middle = gb_add(rays.first, gb_add(gb_scale(rays.across, (optics->width - 1) / 2.0),
                                               gb_scale(rays.down, (optics->height - 1) / 2.0)));
    bool is_parallel = optics->is_orthographic;
    ray_part *varying = is_parallel ? &local.start : &local.direction;
    gb_store3(gb_transform_point(&inverse, is_parallel ? middle : (gb_vec3){0}), local.start.middle);
    gb_store3(gb_transform_direction(&inverse, is_parallel ? rays.forward : middle), local.direction.middle);
    gb_store3(gb_transform_direction(&inverse, rays.across), varying->across);
    gb_store3(gb_transform_direction(&inverse, rays.down), varying->down);
    return local;
}

GB_INLINE void read_chunk(const gb_sprites *sprites, chunk *c) {
    double points[3 * CHUNK];
    gb_vec3 pivot = sprites->geometry.pivot;
    gb_array_read(&sprites->positions->array, 3 * (size_t)c->first, 3 * (size_t)c->count, points);
    for (size_t i = 0; i < (size_t)c->count; i++) {
        c->x[i] = (float)(points[3 * i] - pivot.x);
        c->y[i] = (float)(points[3 * i + 1] - pivot.y);
        c->z[i] = (float)(points[3 * i + 2] - pivot.z);
    }
    for (int i = 0; sprites->radii && i < c->count; i++)
        c->radius[i] = gb_sprite_radius(sprites, (size_t)c->first + (size_t)i);
}

GB_INLINE float at(const float row[4], const chunk *c, int i) {
    return row[0] * c->x[i] + row[1] * c->y[i] + row[2] * c->z[i] + row[3];
}

GB_INLINE float dot(const float a[3], const float b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

// A whole number as an int; NaN gives `least`.
GB_INLINE int clamped(float whole, float least, float most) {
    float above = whole > least ? whole : least;
    return (int)(above < most ? above : most);
}

// As geometry/points.vert: positions snap to 1/256 pixel, and a square owns its first edge but not its last.
GB_INLINE void cover_square(float center, float half_size, float last_pixel, int *first, int *last) {
    center = rintf(center * 256) / 256;
    *first = clamped(ceilf(center - half_size), 0, last_pixel + 1);
    *last = clamped(ceilf(center + half_size) - 1, -1, last_pixel);
}

GB_INLINE void bound_points(const local_view *view, chunk *restrict c) {
    const gb_culler *screen = &view->screen;
    for (int i = 0; i < c->count; i++) {
        float w = at(screen->w.value, c, i), depth = at(view->depth, c, i);
        cover_square(at(screen->x.value, c, i) / w, view->half_size, screen->last_column, &c->left[i], &c->right[i]);
        cover_square(at(screen->y.value, c, i) / w, view->half_size, screen->last_row, &c->top[i], &c->bottom[i]);
        bool is_seen = (depth >= view->near) & (depth < view->far);
        c->right[i] = is_seen ? c->right[i] : -1;
    }
}

// As gb_extent in geometry/spheres.vert.
GB_INLINE void cover_outline(const float x[4], const float w[4], const chunk *c, int i, float last_pixel, int *first,
                             int *last) {
    const float rounding = 1.0F / 128;
    float center_w = at(w, c, i), center = at(x, c, i) / center_w, scale = c->radius[i] / center_w;
    float spread[3] = {x[0] - center * w[0], x[1] - center * w[1], x[2] - center * w[2]};
    float a = 1 - scale * scale * dot(w, w), b = scale * scale * dot(spread, w);
    float reach = 1.001F * sqrtf(b * b + a * scale * scale * dot(spread, spread));
    bool is_ahead = (center_w > 0) & (a > 1e-3F);
    *first = clamped(is_ahead ? ceilf(center - (reach + b) / a - rounding) : 0, 0, last_pixel + 1);
    *last = clamped(is_ahead ? floorf(center + (reach - b) / a + rounding) : last_pixel, -1, last_pixel);
}

GB_INLINE void bound_spheres(const local_view *view, chunk *restrict c) {
    const gb_culler *screen = &view->screen;
    float depth_stretch = sqrtf(dot(view->depth, view->depth));
    for (int i = 0; i < c->count; i++) {
        cover_outline(screen->x.value, screen->w.value, c, i, screen->last_column, &c->left[i], &c->right[i]);
        cover_outline(screen->y.value, screen->w.value, c, i, screen->last_row, &c->top[i], &c->bottom[i]);
        float reach = 1.001F * c->radius[i];
        bool is_seen = (reach > 0) & (at(view->depth, c, i) + reach * depth_stretch >= view->near);
        for (int side = 0; side < 4; side++) is_seen &= at(screen->planes[side], c, i) >= -reach;
        c->right[i] = is_seen ? c->right[i] : -1;
    }
}

GB_INLINE void splat_point(const local_view *view, const chunk *c, int i, gb_splats *splats) {
    float depth = at(view->depth, c, i);
    for (int row = c->top[i]; row <= c->bottom[i]; row++) {
        ptrdiff_t start = (ptrdiff_t)row * splats->width;
        for (ptrdiff_t pixel = start + c->left[i]; pixel <= start + c->right[i]; pixel++) {
            if (depth > splats->depths[pixel]) continue;
            splats->depths[pixel] = depth;
            splats->indices[pixel] = c->first + i;
        }
    }
}

// LANES pixels of a row, from (x, y) past the middle of the picture. The rays are those of geometry/spheres.frag.
GB_INLINE void trace_pixels(const local_view *view, const chunk *c, int i, float x, float y, float *restrict depths,
                            int32_t *restrict indices) {
    const ray_part *s = &view->start, *d = &view->direction;
    const float offset[3] = {s->middle[0] - c->x[i], s->middle[1] - c->y[i], s->middle[2] - c->z[i]};
    float squared_radius = c->radius[i] * c->radius[i], inside = view->shows_inside ? 1 : -1;
    int32_t index = c->first + i;
#pragma GCC unroll 1
    for (int lane = 0; lane < LANES; lane++) {
        float start[3], direction[3], closest[3], column = x + (float)lane;
        for (int k = 0; k < 3; k++) {
            start[k] = offset[k] + y * s->down[k] + column * s->across[k];
            direction[k] = d->middle[k] + y * d->down[k] + column * d->across[k];
        }
        float slowness = 1 / dot(direction, direction), middle = -dot(start, direction) * slowness;
        for (int k = 0; k < 3; k++) closest[k] = start[k] + middle * direction[k];
        float half_chord = sqrtf((squared_radius - dot(closest, closest)) * slowness); // NaN on a miss
        float depth = middle + (middle - half_chord >= view->near ? -1 : inside) * half_chord;
        bool wins = (depth >= view->near) & (depth <= depths[lane]) & (column <= view->screen.last_column / 2);
        depths[lane] = wins ? depth : depths[lane];
        indices[lane] = wins ? index : indices[lane];
    }
}

GB_INLINE bool is_any_beyond(const float *depths, float depth) {
    int count = 0;
#pragma GCC unroll 1
    for (int lane = 0; lane < LANES; lane++) count += depths[lane] >= depth;
    return count;
}

GB_INLINE void splat_sphere(const local_view *view, const chunk *c, int i, gb_splats *splats) {
    float nearest = at(view->depth, c, i) - 1.001F * c->radius[i] * sqrtf(dot(view->depth, view->depth));
    for (int row = c->top[i]; row <= c->bottom[i]; row++)
        for (int column = c->left[i]; column <= c->right[i]; column += LANES) {
            ptrdiff_t pixel = (ptrdiff_t)row * splats->width + column;
            if (is_any_beyond(splats->depths + pixel, nearest))
                trace_pixels(view, c, i, (float)column - view->screen.last_column / 2,
                             (float)row - view->screen.last_row / 2, splats->depths + pixel, splats->indices + pixel);
        }
}

GB_INLINE void widen(const chunk *c, int i, gb_splats *splats) {
    splats->low[0] = GB_MIN(splats->low[0], c->left[i]), splats->high[0] = GB_MAX(splats->high[0], c->right[i]);
    splats->low[1] = GB_MIN(splats->low[1], c->top[i]), splats->high[1] = GB_MAX(splats->high[1], c->bottom[i]);
}

GB_VECTORISED static void splat_all(local_view view, const gb_sprites *sprites, gb_splats *splats) {
    int total = (int)sprites->geometry.primitive_count;
    chunk c;
    for (c.first = 0; c.first < total; c.first += CHUNK) {
        c.count = GB_MIN(CHUNK, total - c.first);
        read_chunk(sprites, &c);
        if (sprites->radii)
            bound_spheres(&view, &c);
        else
            bound_points(&view, &c);
        for (int i = 0; i < c.count; i++) {
            if (c.left[i] > c.right[i] || c.top[i] > c.bottom[i]) continue;
            widen(&c, i, splats);
            if (sprites->radii)
                splat_sphere(&view, &c, i, splats);
            else
                splat_point(&view, &c, i, splats);
        }
    }
}

gb_splats gb_splat(const gb_view *view, const gb_item *item, bool shows_inside, bool keep_near) {
    const gb_optics *optics = &view->optics;
    gb_splats splats = {.width = optics->width, .low = {optics->width, optics->height}, .high = {-1, -1}};
    size_t count = (size_t)optics->width * (size_t)optics->height + LANES;
    splats.depths = gb_allocate_raw(count, sizeof *splats.depths);
    splats.indices = splats.depths ? gb_allocate_raw(count, sizeof *splats.indices) : NULL;
    if (!splats.indices) return splats;
    local_view local = make_local_view(view, item);
    local.shows_inside = shows_inside;
    if (keep_near) local.near = -INFINITY;
    memset(splats.indices, 0xFF, count * sizeof *splats.indices);
    for (size_t i = 0; i < count; i++) splats.depths[i] = local.far;
    splat_all(local, (const gb_sprites *)item->geometry, &splats);
    return splats;
}

void gb_splats_free(gb_splats *splats) {
    free(splats->indices);
    free(splats->depths);
}
