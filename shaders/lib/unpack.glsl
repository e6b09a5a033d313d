// Reads the packed words of lib/gbuffer.glsl. The host compiles this file too, so it keeps to what GLSL and C share.
#ifndef GB_INLINE
#define GB_INLINE
#endif

// 16 × 255, so that bytes and round decimals are stored exactly.
#define GB_STEPS_12 4080.0F
#define GB_STEPS_19 524287.0F

// Of no particular length.
GB_INLINE float gb_unpack_normal(uvec4 w, int axis) {
    float x = float(int(w.x) >> 12), y = float(int(w.y) >> 12), z = GB_STEPS_19 - abs(x) - abs(y);
    float own = axis == 0 ? x : y, fold = min(z, 0.0F);
    return axis == 2 ? z : own + (own >= 0.0F ? fold : -fold);
}

GB_INLINE float gb_color_from_root(uint bits) {
    float root = float(int(bits & 4095U));
    return root * root / (GB_STEPS_12 * GB_STEPS_12);
}

GB_INLINE float gb_unpack_diffuse(uvec4 w, int channel) {
    return gb_color_from_root(channel == 0 ? w.z >> 20 : channel == 1 ? w.z >> 8 : w.w >> 20);
}

GB_INLINE float gb_unpack_specular(uvec4 w, int channel) {
    return gb_color_from_root(channel == 0 ? w.y : channel == 1 ? w.w >> 8 : w.z << 4 | (w.w >> 4 & 15U));
}

GB_INLINE float gb_unpack_roughness(uvec4 w) { return float(int(w.x & 4095U)) / GB_STEPS_12; }

GB_INLINE uint gb_unpack_stencil(uvec4 w) { return (w.w & 15U) << 4; }
