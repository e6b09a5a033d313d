// What every kind of geometry has in common.
#pragma once

#include "base/block.h"
#include "math/linear.h"

typedef struct {
    gb_object base;
    gb_box bounds;
    // Subtracted from positions before they become float32. It is zero unless they lie far from their own origin.
    gb_vec3 pivot;
    gb_block *points; // the (..., 3) positions whose hull it fills, if it has such; borrowed from a field
    size_t primitive_count;
    double pixel_margin; // how far it reaches past its bounds on screen
    bool is_unbounded;   // it may be drawn anywhere; `bounds` is only where it is framed
    bool ignores_scale;  // its node moves and turns it, but does not stretch it
    bool casts_no_shadows;
} gb_geometry;

// Positions keep the precision that they came with.
#define GB_POSITIONS .dtype = GB_FLOAT64, .keeps = 1U << GB_FLOAT32

// The box around (..., 3) points after a transform, which may be NULL.
gb_box gb_bounds_of_points(const gb_block *points, const gb_mat4 *transform);
// Sets `points`, `bounds` and `pivot`.
void gb_geometry_enclose(gb_geometry *geometry, gb_block *points);
// Fails unless an optional array has as many rows as the one called `other`.
bool gb_check_rows(const char *name, const gb_block *block, const char *other, size_t rows);
// Fails past GB_MAX_PRIMITIVES rows, or without the array.
bool gb_check_count(const char *name, const gb_block *block);

// One of the points, relative to the pivot.
static inline void gb_pivoted_point(const gb_geometry *geometry, size_t index, float point[3]) {
    const gb_array *array = &geometry->points->array;
    const float *singles = (const float *)array->data + 3 * index;
    gb_vec3 local = array->dtype == GB_FLOAT32 ? (gb_vec3){singles[0], singles[1], singles[2]}
                                               : gb_vec3_at((const double *)array->data + 3 * index);
    gb_store3(gb_sub(local, geometry->pivot), point);
}
