#include "frame/output/surface_points.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/vectorised.h"
#include "frame/output/sweep.h"
#include "math/simplex.h"
#include "scene/mesh.h"
#include "scene/motion.h"
#include "scene/sprites.h"

#include <string.h>

// A texel of GB_PRIMITIVE.
typedef struct {
    uint32_t primitive, item, uv[2];
} label;

// What is known of the primitive that the scan is on. Neighbouring pixels mostly share it.
typedef struct {
    const gb_reader *reader;
    label label;
    const gb_item *item; // NULL if a command drew it
    enum { STILL, RIGID, DEFORMED, UNKNOWN } kind;
    gb_mat4 move;          // RIGID: from the world now to the world later
    gb_simplex now, later; // DEFORMED, and `now` for barycentric: in the world
} cursor;

// What its primitives are made of; NULL for an implicit surface.
static const gb_block *points_of(const gb_item *item) {
    const gb_geometry *geometry = item->geometry;
    return geometry->base.class == &gb_spheres_class ? ((const gb_sprites *)geometry)->positions : geometry->points;
}

static gb_vec3 corner(const gb_item *item, size_t index) {
    double local[3];
    gb_array_read(&points_of(item)->array, 3 * index, 3, local);
    return gb_transform_point(&item->world, gb_vec3_at(local));
}

static bool is_mesh(const gb_item *item) {
    return item->geometry->base.class == &gb_mesh_class;
}

static gb_simplex simplex_of(const gb_item *item, size_t primitive) {
    if (is_mesh(item)) {
        double face[3];
        gb_array_read(&((const gb_mesh *)item->geometry)->faces->array, 3 * primitive, 3, face);
        return gb_make_simplex(corner(item, (size_t)face[0]), corner(item, (size_t)face[1]),
                               corner(item, (size_t)face[2]));
    }
    size_t ends = item->geometry->base.class == &gb_lines_class ? 2 : 1;
    gb_vec3 last = corner(item, ends * primitive + ends - 1);
    return gb_make_simplex(corner(item, ends * primitive), last, last);
}

static bool has_simplex(const gb_item *item, size_t primitive) {
    return points_of(item) && primitive < item->geometry->primitive_count;
}

typedef struct {
    int channels;
    void (*enter)(cursor *at, bool is_new_item);
    void (*write)(const cursor *at, gb_vec3 point, float *value);
} scanner;

typedef struct {
    const gb_reader *reader;
    const float *depth;
    float *values;
} scanned;

// Writes every covered pixel, and zeros elsewhere.
GB_INLINE void scan_stretch(const scanned *arrays, const gb_stretch *stretch, scanner how) {
    const gb_snapshot *snapshot = arrays->reader->frame->snapshot;
    const gb_optics *optics = &arrays->reader->frame->view.optics;
    const float *depth = arrays->depth + stretch->first, *end = depth + stretch->count;
    const label *here = stretch->texels[GB_PRIMITIVE];
    float *value = arrays->values + stretch->first * (size_t)how.channels;
    memset(value, 0, stretch->count * (size_t)how.channels * sizeof *value);
    gb_rays rays = gb_optics_rays(optics);
    int row = (int)(stretch->first / (size_t)optics->width), column = (int)(stretch->first % (size_t)optics->width);
    for (cursor at = {0}; depth < end; column++, depth++, here++, value += how.channels) {
        if (column == optics->width) row++, column = 0;
        if (*depth == 0) continue;
        bool is_new_item = !at.reader || here->item != at.label.item;
        if (is_new_item || here->primitive != at.label.primitive) {
            at.reader = arrays->reader, at.label = *here;
            at.item = here->item < snapshot->item_count ? &snapshot->items[here->item] : NULL;
            how.enter(&at, is_new_item);
        }
        how.write(&at, gb_add(gb_eye(optics), gb_along_ray(optics, &rays, column, row, *depth)), value);
    }
}

static void scan(gb_reader *reader, void (*task)(const void *arrays, const gb_stretch *stretch), float *values) {
    enum { PIECE = 4096 };
    scanned arrays = {reader, gb_read_output(reader, "depth"), values};
    gb_run_sweep(reader->frame, (gb_sweep){GB_BIT(GB_PRIMITIVE), PIECE, task, &arrays});
}

// A hook's corners exist only on the device, so weights on them are unknown.
static void enter_triangle(cursor *at, bool is_new_item) {
    (void)is_new_item;
    const gb_item *item = at->item;
    if (!item || !is_mesh(item))
        at->kind = STILL;
    else if (gb_material_moves_vertices(item->material) || !has_simplex(item, at->label.primitive))
        at->kind = UNKNOWN;
    else
        at->kind = DEFORMED, at->now = simplex_of(item, at->label.primitive);
}

static void write_weights(const cursor *at, gb_vec3 point, float *value) {
    if (at->kind == DEFORMED) gb_store3(gb_simplex_weights(&at->now, point), value);
    if (at->kind == UNKNOWN) value[0] = value[1] = value[2] = NAN;
}

static void scan_weights(const void *arrays, const gb_stretch *stretch) {
    scan_stretch(arrays, stretch, (scanner){3, enter_triangle, write_weights});
}

void gb_read_barycentric(gb_reader *reader, void *destination) {
    scan(reader, scan_weights, destination);
}

static void enter_moving(cursor *at, bool is_new_item) {
    const gb_item *item = at->item, *const *successors = at->reader->motion->successors;
    if (!is_new_item && at->kind == RIGID) return;
    at->kind = item && successors ? UNKNOWN : STILL;
    const gb_item *later = at->kind == UNKNOWN ? successors[at->label.item] : NULL;
    if (!later || later->geometry->base.class != item->geometry->base.class ||
        later->geometry->primitive_count != item->geometry->primitive_count)
        return;
    if ((later->geometry == item->geometry || !points_of(item)) && gb_determinant(&item->world) != 0) {
        gb_mat4 to_local = gb_affine_inverse(&item->world);
        at->kind = RIGID, at->move = gb_multiply(&later->world, &to_local);
    } else if (has_simplex(item, at->label.primitive)) {
        at->kind = DEFORMED, at->now = simplex_of(item, at->label.primitive);
        at->later = simplex_of(later, at->label.primitive);
    }
}

static gb_vec3 moved(const cursor *at, gb_vec3 point) {
    if (at->kind == STILL) return point;
    if (at->kind == RIGID) return gb_transform_point(&at->move, point);
    if (at->kind == UNKNOWN) return (gb_vec3){NAN, NAN, NAN};
    gb_vec3 weights = gb_simplex_weights(&at->now, point);
    return gb_add(point, gb_sub(gb_simplex_point(&at->later, weights), gb_simplex_point(&at->now, weights)));
}

// Through a lens the sample is not quite the pixel's centre, so the start is projected too.
static void write_flow(const cursor *at, gb_vec3 point, float *value) {
    const gb_camera *from = at->reader->camera, *to = at->reader->frame->settings->flow_camera;
    gb_vec3 start = gb_lens_project(&from->lens, &from->optics, point);
    gb_vec3 end = gb_lens_project(&to->lens, &to->optics, moved(at, point));
    bool appears = end.z > 0 || to->optics.is_orthographic;
    value[0] = appears ? (float)(end.x - start.x) : NAN, value[1] = appears ? (float)(end.y - start.y) : NAN;
}

static void scan_flow(const void *arrays, const gb_stretch *stretch) {
    scan_stretch(arrays, stretch, (scanner){2, enter_moving, write_flow});
}

void gb_read_flow(gb_reader *reader, void *destination) {
    if (reader->motion)
        scan(reader, scan_flow, destination);
    else
        gb_fail(GB_ERROR_VALUE, "flow is worked out after the frame, so commands cannot read it");
}
