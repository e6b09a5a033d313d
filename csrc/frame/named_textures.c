#include "frame/named_textures.h"

#include "base/error.h"

gb_buffers gb_material_reads(const gb_settings *settings, const gb_material *material) {
    (void)settings, (void)material;
    return 0;
}

bool gb_bind_named_texture(gb_frame *frame, const gb_slot *slot, gb_binding *binding) {
    (void)frame, (void)binding;
    return gb_fail(GB_ERROR_VALUE, "the sampler '%s' has no image; give it one in uniforms", slot->name);
}

void gb_forget_named_textures(gb_frame *frame) {
    (void)frame;
}
