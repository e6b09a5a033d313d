#include "scene/geometry.h"

#include "base/error.h"
#include "base/memory.h"
#include "scene/maxima.h"

// Beyond this many of its own radii from the origin, float32 would visibly round a shape.
static const double FAR_FROM_ORIGIN = 16;

gb_box gb_bounds_of_points(const gb_block *points, const gb_mat4 *transform) {
    enum { CHUNK = 256 };
    gb_box box = GB_EMPTY_BOX;
    size_t total = gb_array_length(&points->array) / 3;
    for (size_t first = 0; first < total; first += CHUNK) {
        double values[3 * CHUNK];
        size_t count = GB_MIN(CHUNK, total - first);
        gb_array_read(&points->array, 3 * first, 3 * count, values);
        for (size_t i = 0; i < count; i++) {
            gb_vec3 point = gb_vec3_at(values + 3 * i);
            box = gb_box_add(box, transform ? gb_transform_point(transform, point) : point);
        }
    }
    return box;
}

void gb_geometry_enclose(gb_geometry *geometry, gb_block *points) {
    geometry->points = points;
    geometry->bounds = gb_bounds_of_points(points, NULL);
    gb_vec3 center = gb_box_center(geometry->bounds);
    bool is_far = gb_length(center) > FAR_FROM_ORIGIN * gb_length(gb_box_half_size(geometry->bounds));
    geometry->pivot = is_far ? center : (gb_vec3){0};
}

bool gb_check_rows(const char *name, const gb_block *block, const char *other, size_t rows) {
    if (!block || gb_rows(block) == rows) return true;
    return gb_fail(GB_ERROR_VALUE, "%s has %zu rows but %s has %zu; they must match (update() changes several at once)",
                   name, gb_rows(block), other, rows);
}

bool gb_check_count(const char *name, const gb_block *block) {
    if (!block) return gb_fail(GB_ERROR_VALUE, "%s must be given", name);
    return gb_rows(block) <= GB_MAX_PRIMITIVES ||
           gb_fail(GB_ERROR_VALUE, "%s has %zu rows, past the limit of %d; split the geometry", name, gb_rows(block),
                   GB_MAX_PRIMITIVES);
}
