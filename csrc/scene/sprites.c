#include "scene/sprites.h"

#include "base/error.h"

// Spheres reach past the hull of their centres.
static void enclose_spheres(gb_sprites *spheres) {
    gb_box box = GB_EMPTY_BOX;
    for (size_t i = 0; i < gb_rows(spheres->positions); i++) {
        double center[3], radius = gb_sprite_radius(spheres, i);
        gb_array_read(&spheres->positions->array, 3 * i, 3, center);
        gb_vec3 reach = {radius, radius, radius};
        box = gb_box_add(gb_box_add(box, gb_sub(gb_vec3_at(center), reach)), gb_add(gb_vec3_at(center), reach));
    }
    spheres->geometry.bounds = box;
    spheres->geometry.points = NULL;
}

static bool settle(gb_object *object) {
    gb_sprites *sprites = (gb_sprites *)object;
    const char *name = object->class->fields[0].name;
    size_t count = gb_rows(sprites->positions);
    if (!gb_check_count(name, sprites->positions) || !gb_check_rows("colors", sprites->colors, name, count))
        return false;
    if (sprites->radii && sprites->radii->array.ndim && !gb_check_rows("radii", sprites->radii, name, count))
        return false;
    gb_geometry *geometry = &sprites->geometry;
    gb_geometry_enclose(geometry, sprites->positions);
    if (sprites->radii) enclose_spheres(sprites);
    geometry->primitive_count = count;
    geometry->pixel_margin = sprites->size;
    return true;
}

#define NAMED(text, member, kind) .name = text, .offset = offsetof(gb_sprites, member), .type = GB_FIELD_##kind

static const gb_field points_fields[] = {
    {GB_FIELD(gb_sprites, positions, ARRAY), .shape = "N,3", GB_POSITIONS},
    {GB_FIELD(gb_sprites, colors, ARRAY), .shape = "N,3|4", .optional = true, .max = GB_HUGE},
    {GB_FIELD(gb_sprites, size, NUMBERS), .initial = {1}, .max = 4096},
};

static const gb_field lines_fields[] = {
    {NAMED("segments", positions, ARRAY), .shape = "N,2,3", GB_POSITIONS},
    {GB_FIELD(gb_sprites, colors, ARRAY), .shape = "N,3|4;N,2,3|4", .optional = true, .max = GB_HUGE},
    {NAMED("width", size, NUMBERS), .initial = {1}, .max = 4096},
};

static const gb_field spheres_fields[] = {
    {NAMED("centers", positions, ARRAY), .shape = "N,3", GB_POSITIONS},
    {GB_FIELD(gb_sprites, radii, ARRAY), .shape = ";N", .max = GB_HUGE},
    {GB_FIELD(gb_sprites, colors, ARRAY), .shape = "N,3|4", .optional = true, .max = GB_HUGE},
};

const gb_class gb_points_class = {"points", sizeof(gb_sprites), GB_FIELDS(points_fields), .settle = settle};
const gb_class gb_lines_class = {"lines", sizeof(gb_sprites), GB_FIELDS(lines_fields), .settle = settle};
const gb_class gb_spheres_class = {"spheres", sizeof(gb_sprites), GB_FIELDS(spheres_fields), .settle = settle};
