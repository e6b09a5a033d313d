#include "frame/planes.h"

#include "frame/commands.h"

// A face of a box, in (column, row, depth). Each side of the picture can add a corner; rounding may add more.
typedef struct {
    gb_vec3 corners[16];
    int count;
} polygon;

// Keeps the part where dot(normal, corner) + offset is not negative.
static polygon clip(const polygon *whole, gb_vec3 normal, double offset) {
    polygon part = {.count = 0};
    for (int i = 0; i < whole->count && part.count + 2 <= 16; i++) {
        gb_vec3 from = whole->corners[i], to = whole->corners[(i + 1) % whole->count];
        double here = gb_dot(normal, from) + offset, next = gb_dot(normal, to) + offset;
        if (here >= 0) part.corners[part.count++] = from;
        if ((here >= 0) != (next >= 0))
            part.corners[part.count++] = gb_add(from, gb_scale(gb_sub(to, from), here / (here - next)));
    }
    return part;
}

static gb_box add_visible_part(gb_box seen, polygon face, const gb_optics *optics, double margin) {
    face = clip(&face, (gb_vec3){1, 0, 0}, margin);
    face = clip(&face, (gb_vec3){0, 1, 0}, margin);
    face = clip(&face, (gb_vec3){-1, 0, 0}, optics->width + margin);
    face = clip(&face, (gb_vec3){0, -1, 0}, optics->height + margin);
    for (int i = 0; i < face.count; i++) seen = gb_box_add(seen, face.corners[i]);
    return seen;
}

static gb_box add_box(gb_box seen, gb_box box, const gb_mat4 *to_world, const gb_optics *optics, double margin) {
    gb_vec3 corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = gb_optics_project(optics, gb_transform_point(to_world, gb_box_corner(box, i)));
    for (int face = 0; face < 6; face++) {
        int first = (face % 2) << (face / 2), u = 1 << (face / 2 + 1) % 3, v = 1 << (face / 2 + 2) % 3;
        seen = add_visible_part(
            seen, (polygon){{corners[first], corners[first | u], corners[first | u | v], corners[first | v]}, 4},
            optics, margin);
    }
    return seen;
}

static gb_box add_item(gb_box seen, const gb_item *item, const gb_optics *optics) {
    double margin = item->is_bounded ? item->geometry->pixel_margin + 2 : GB_HUGE;
    if (gb_material_moves_vertices(item->material)) return add_box(seen, item->bounds, &GB_IDENTITY, optics, margin);
    return add_box(seen, item->geometry->bounds, &item->world, optics, margin);
}

gb_optics gb_fit_planes(const gb_optics *optics, const gb_snapshot *snapshot, const gb_settings *settings) {
    if (!optics->is_orthographic || !(isnan(optics->near) || isnan(optics->far)))
        return gb_optics_with_planes(optics, snapshot->bounds);
    gb_box seen = GB_EMPTY_BOX, drawn = gb_commands_bounds(settings);
    if (!gb_box_is_empty(drawn)) seen = add_box(seen, drawn, &GB_IDENTITY, optics, GB_HUGE);
    for (size_t i = 0; i < snapshot->item_count; i++) seen = add_item(seen, &snapshot->items[i], optics);
    // In view space the range of depths is a box.
    gb_optics fitted = *optics;
    fitted.pose = GB_IDENTITY;
    fitted = gb_optics_with_planes(&fitted,
                                   gb_box_is_empty(seen) ? seen : (gb_box){{0, 0, -seen.high.z}, {0, 0, -seen.low.z}});
    fitted.pose = optics->pose;
    return fitted;
}
