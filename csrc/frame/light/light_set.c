#include "frame/light/light_set.h"

#include "base/memory.h"
#include "frame/light/shadow_fit.h"

gb_packed_light gb_pack_light(const gb_placed_light *light, gb_vec3 eye) {
    bool is_local = light->type != GB_LIGHT_DIRECTIONAL;
    gb_packed_light packed = {
        .is_local = is_local, .inverse_range_squared = (float)(1 / (light->range * light->range)), .cone_offset = 1};
    gb_store3(is_local ? gb_sub(light->position, eye) : gb_scale(light->direction, -1), packed.position);
    gb_store3(light->radiance, packed.radiance);
    if (light->type == GB_LIGHT_SPOT) {
        double scale = 1 / fmax(0.001, light->cos_inner - light->cos_outer);
        gb_store3(gb_scale(light->direction, -scale), packed.cone_axis);
        packed.cone_offset = (float)(-light->cos_outer * scale);
    }
    return packed;
}

// With many lights, only those with shadows and the first directional ones, which reach every tile anyway.
size_t gb_unrolled_light_count(const gb_frame *frame) {
    size_t count = frame->snapshot->shadowed_count, most = GB_MIN(count + GB_FEW_LIGHTS, frame->light_count);
    if (most == frame->light_count) return most;
    while (count < most && frame->lights[count].type == GB_LIGHT_DIRECTIONAL) count++;
    return count;
}

gb_span gb_stream_lights(const gb_frame *frame, const gb_placed_light *lights, size_t count, gb_text *defines) {
    gb_packed_light block[GB_MAX_UNROLLED_LIGHTS] = {0};
    gb_text_format(defines, "#define GB_LIGHT_COUNT %zu\n#define GB_EACH_LIGHT(X)", GB_MAX(count, 1));
    for (size_t i = 0; i < count; i++) {
        const gb_placed_light *light = &lights[i];
        block[i] = gb_pack_light(light, frame->view.eye);
        gb_text_format(defines, " X(%zu, %d, %d, %d, ", i, light->type != GB_LIGHT_DIRECTIONAL,
                       isfinite(light->range) != 0, light->type == GB_LIGHT_SPOT);
        if (light->shadow_slot < 0)
            gb_text_format(defines, "1.0)");
        else
            gb_text_format(defines, "GB_SHADOW(%d, %s))", light->shadow_slot, gb_shadow_function(light));
    }
    gb_text_format(defines, "\n#define GB_SHADOW_COUNT %zu\n", frame->snapshot->shadowed_count);
    return gb_stream_copy(block, GB_MAX(count, 1) * sizeof *block);
}
