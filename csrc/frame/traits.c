#include "frame/traits.h"

#include "frame/commands.h"
#include "frame/named_textures.h"
#include "gpu/gpu.h"
#include "scene/sdf.h"

// A prepass rasterises every triangle twice to shade every pixel once. That pays where surfaces overlap and are lit as
// they are drawn. Filling a G-buffer is cheaper than the prepass, even with four textures to a material.
static bool prepass_pays(const gb_snapshot *snapshot, const gb_settings *settings) {
    enum { MANY = 4 };
    if (settings->pipeline != GB_FORWARD) return false;
    if (!gb_gpu_is_software()) return snapshot->item_count >= MANY;
    size_t textures = 0;
    for (size_t i = 0; i < snapshot->item_count; i++)
        for (int slot = 0; slot < GB_SLOT_COUNT; slot++)
            textures += snapshot->items[i].material->textures[slot] != NULL;
    return textures >= MANY;
}

static void add_item(gb_traits *traits, const gb_settings *settings, const gb_item *item) {
    const gb_material *material = item->material;
    traits->has_extras |= gb_material_has_extras(material);
    traits->has_unshadowed |= !item->node->receive_shadows;
    traits->has_forward_opaque |= !item->is_transparent && gb_material_is_forward(material);
    traits->has_transparent |= item->is_transparent;
    traits->has_transmission |= material->transmission > 0;
    traits->has_late_geometry |= gb_writes_late_geometry(item);
    gb_buffers *reads = item->is_transparent ? &traits->transparent_reads : &traits->opaque_reads;
    const gb_sdf *sdf = item->geometry->base.class == &gb_sdf_class ? (const gb_sdf *)item->geometry : NULL;
    if (material->hooks_hash) *reads |= gb_material_reads(settings, material);
    if (sdf) *reads |= gb_glsl_reads(settings, gb_chars(sdf->glsl), &sdf->uniforms);
}

gb_traits gb_find_traits(const gb_snapshot *snapshot, const gb_settings *settings) {
    const gb_environment *environment = snapshot->scene->environment;
    gb_traits traits = {
        .is_forward = settings->pipeline == GB_FORWARD,
        .is_packed = settings->gbuffer_format == GB_FORMAT_PRECISE && !gb_commands_touch_gbuffer(settings),
        .has_prepass = settings->depth_prepass == GB_PREPASS_AUTO ? prepass_pays(snapshot, settings)
                                                                  : settings->depth_prepass == GB_PREPASS_ON,
        .shows_sky =
            environment && environment->visible && isnan(settings->background.x) && !settings->background_image,
    };
    for (size_t i = 0; i < snapshot->item_count; i++) add_item(&traits, settings, &snapshot->items[i]);
    traits.is_fused = settings->fast_paths && !traits.is_forward && !traits.has_forward_opaque &&
                      !traits.has_transparent && !traits.shows_sky && !settings->ssr && !settings->bloom &&
                      !settings->commands.count;
    return traits;
}
