#include "frame/light/radiance_map.h"

#include "base/error.h"
#include "base/memory.h"
#include "frame/kernel.h"
#include "frame/textures.h"
#include "gpu/draw.h"

// lib/radiance_map.glsl repeats these.
enum { FIRST_ROUGH_LEVEL = 3, BLURRED_SIZE = 256, SMALLEST_SIZE = 64, BLURRED_WIDTH = 3 * BLURRED_SIZE };

gb_image *gb_create_radiance_cube(int size) {
    return gb_image_create((gb_image_desc){GB_RGBA32F, size, size, .levels = GB_ALL_LEVELS, .type = GB_CUBE});
}

static void fill_smooth_level(const gb_image *cube, const gb_image *map, int level, int size) {
    static const int samples[FIRST_ROUGH_LEVEL] = {1, 24, 128};
    gb_run_kernel(NULL, &(gb_kernel){"passes/prefilter.comp", .width = size, .height = size,
                                     .bindings = {{"gb_cube", cube, {.linear = true, .mipmaps = true}},
                                                  {"gb_map", map},
                                                  {"gb_level", .numbers = {level}},
                                                  {"gb_samples", .numbers = {samples[level]}}}});
}

static void fill_rough_levels(const gb_image *cube, const gb_image *map) {
    enum { LARGEST_SUMMED = 23 };
    int mipmap = 0, size = cube->desc.width;
    for (; size > LARGEST_SUMMED; size /= 2) mipmap++;
    gb_run_kernel(NULL, &(gb_kernel){"passes/convolve.comp", .width = SMALLEST_SIZE, .height = SMALLEST_SIZE,
                                     .bindings = {{"gb_cube", cube, .level = mipmap},
                                                  {"gb_map", map},
                                                  {"gb_cube_size", .numbers = {size}}}});
}

gb_image *gb_prefilter(gb_image *cube) {
    if (gb_failed()) return NULL;
    int sharp_size = GB_MAX(cube->desc.width * 5 / 2, BLURRED_SIZE); // as many texels as the cube has
    gb_image *map =
        gb_image_create((gb_image_desc){GB_RGBA32F, GB_MAX(sharp_size, BLURRED_WIDTH), BLURRED_SIZE + sharp_size});
    // A fetch gives no weight to texels outside its square, but they must be finite.
    gb_targets targets = {{map}};
    gb_draw_into(&targets);
    gb_clear_color(&targets, 0, NULL);
    gb_image_mipmap(cube);
    for (int level = 0; level < FIRST_ROUGH_LEVEL; level++)
        fill_smooth_level(cube, map, level, level ? 2 * BLURRED_SIZE >> level : sharp_size);
    fill_rough_levels(cube, map);
    return map;
}

gb_binding gb_panorama_binding(gb_renderer *renderer, const gb_environment *environment) {
    return (gb_binding){"gb_panorama",
                        gb_image_of_pixels(renderer, environment->image, true, true),
                        {.linear = true, .mipmaps = true, .wrap_u = GB_WRAP_REPEAT}};
}

gb_binding gb_environment_binding(const gb_environment *environment) {
    gb_mat4 turn = gb_environment_turn(environment);
    return (gb_binding){"gb_environment", .numbers = {turn.m[0][0], turn.m[0][2], environment->intensity}};
}

const gb_image *gb_environment_map(gb_renderer *renderer, const gb_environment *environment) {
    enum { SMALLEST_CUBE = 32, LARGEST_CUBE = 512 };
    const gb_block *pixels = environment->image->pixels;
    uint64_t key = gb_hash(gb_hash_text(pixels->base.serial, "radiance map"), environment->image->encoded);
    const gb_image *cached = gb_cache_get(&renderer->cache, key);
    if (cached) return cached;
    int size = SMALLEST_CUBE;
    while (size < LARGEST_CUBE && 4 * (size_t)size < GB_MAX(pixels->array.shape[1], 2 * pixels->array.shape[0]))
        size *= 2;
    gb_image *cube = gb_create_radiance_cube(size);
    gb_run_kernel(NULL,
                  &(gb_kernel){"passes/panorama_to_cube.comp", .width = size, .height = size, .depth = GB_CUBE_FACES,
                               .bindings = {gb_panorama_binding(renderer, environment), {"gb_cube", cube}}});
    gb_image *map = gb_prefilter(cube);
    gb_image_destroy(cube);
    return gb_cache_put(&renderer->cache, key, (gb_cached){map, gb_image_destroy, &pixels->base});
}
