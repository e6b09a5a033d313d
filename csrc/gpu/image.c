#include "gpu/image.h"

#include "base/block.h"
#include "base/error.h"
#include "base/memory.h"
#include "gpu/gpu.h"
#include "gpu/readback.h"
#include "gpu/placement.h"
#include "gpu/state.h"

#include <string.h>

typedef enum { COLOR, INTEGER, DEPTH } format_class;

static const struct {
    GLenum internal;
    int channels, bytes;
    gb_dtype dtype;
    format_class class;
    bool is_unsigned;
} formats[] = {
    [GB_R32F] = {GL_R32F, 1, 4, GB_FLOAT32},
    [GB_RG32F] = {GL_RG32F, 2, 8, GB_FLOAT32},
    [GB_RGBA32F] = {GL_RGBA32F, 4, 16, GB_FLOAT32},
    [GB_RGBA16F] = {GL_RGBA16F, 4, 8, GB_FLOAT32},
    [GB_R8] = {GL_R8, 1, 1, GB_UINT8},
    [GB_RGBA8] = {GL_RGBA8, 4, 4, GB_UINT8},
    [GB_SRGB8_ALPHA8] = {GL_SRGB8_ALPHA8, 4, 4, GB_UINT8},
    [GB_RGB10_A2] = {GL_RGB10_A2, 4, 4, GB_FLOAT32},
    [GB_R8UI] = {GL_R8UI, 1, 1, GB_UINT8, INTEGER, true},
    [GB_R32I] = {GL_R32I, 1, 4, GB_INT32, INTEGER},
    [GB_RG32UI] = {GL_RG32UI, 2, 8, GB_INT32, INTEGER, true},
    [GB_RGBA32UI] = {GL_RGBA32UI, 4, 16, GB_INT32, INTEGER, true},
    [GB_DEPTH32F] = {GL_DEPTH_COMPONENT32F, 1, 4, GB_FLOAT32, DEPTH},
    [GB_DEPTH32F_STENCIL8] = {GL_DEPTH32F_STENCIL8, 1, 8, GB_FLOAT32, DEPTH},
};

static const GLenum targets[] = {GL_TEXTURE_2D, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_CUBE_MAP, GL_TEXTURE_3D,
                                 GL_TEXTURE_BUFFER};

int gb_format_channels(gb_format format) {
    return formats[format].channels;
}

gb_format gb_float_format(int channels) {
    return channels == 1 ? GB_R32F : channels == 2 ? GB_RG32F : GB_RGBA32F;
}

gb_dtype gb_format_dtype(gb_format format) {
    return formats[format].dtype;
}

bool gb_format_is_unsigned(gb_format format) {
    return formats[format].is_unsigned;
}

size_t gb_image_bytes(const gb_image *image) {
    const gb_image_desc *desc = &image->desc;
    return (size_t)desc->width * (size_t)desc->height * (size_t)desc->depth * (size_t)formats[desc->format].bytes;
}

gb_image_desc gb_image_desc_complete(gb_image_desc desc) {
    desc.height = GB_MAX(desc.height, 1);
    desc.depth = desc.type == GB_CUBE ? GB_CUBE_FACES : GB_MAX(desc.depth, 1);
    int all_levels = 1;
    while (GB_MAX(desc.width, desc.height) >> all_levels) all_levels++;
    desc.levels = desc.levels == GB_ALL_LEVELS ? all_levels : GB_MIN(GB_MAX(desc.levels, 1), all_levels);
    return desc;
}

static GLenum transfer_format(gb_format format, int channels) {
    static const GLenum plain[] = {GL_RED, GL_RG, GL_RGB, GL_RGBA};
    static const GLenum integer[] = {GL_RED_INTEGER, GL_RG_INTEGER, GL_RGB_INTEGER, GL_RGBA_INTEGER};
    if (formats[format].class == DEPTH) return GL_DEPTH_COMPONENT;
    return formats[format].class == INTEGER ? integer[channels - 1] : plain[channels - 1];
}

static GLenum transfer_type(gb_format format, gb_dtype dtype) {
    if (dtype == GB_INT32) return formats[format].is_unsigned ? GL_UNSIGNED_INT : GL_INT;
    return dtype == GB_FLOAT32 ? GL_FLOAT : GL_UNSIGNED_BYTE;
}

static void allocate_storage(gb_image *image) {
    const gb_image_desc *desc = &image->desc;
    GLenum internal = formats[desc->format].internal;
    if (desc->type == GB_TEXELS) {
        glCreateBuffers(1, &image->buffer);
        glNamedBufferStorage(image->buffer, (GLsizeiptr)gb_image_bytes(image), NULL, GL_DYNAMIC_STORAGE_BIT);
        glTextureBuffer(image->id, internal, image->buffer);
    } else if (desc->type == GB_2D || desc->type == GB_CUBE) {
        glTextureStorage2D(image->id, desc->levels, internal, desc->width, desc->height);
    } else {
        glTextureStorage3D(image->id, desc->levels, internal, desc->width, desc->height, desc->depth);
    }
}

// OpenGL 4.5, 8.17: under its default filters an integer texture is incomplete, and then image loads, stores and copies
// are invalid. Samplers override these.
static void complete_for_image_access(const gb_image *image) {
    glTextureParameteri(image->id, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTextureParameteri(image->id, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

void gb_image_spoil(const gb_image *image) {
    static const GLuint garbage[4] = {0x7FC5A5A5, 0x7FC5A5A5, 0x7FC5A5A5, 0x7FC5A5A5}; // NaN as a float
    static const struct {
        GLfloat depth;
        GLuint stencil;
    } nearest = {1, 0xA5};
    if (!gb_gpu.is_audited || gb_failed()) return;
    gb_format format = image->desc.format;
    bool has_stencil = format == GB_DEPTH32F_STENCIL8;
    GLenum layout = has_stencil ? GL_DEPTH_STENCIL : transfer_format(format, formats[format].channels);
    GLenum type = has_stencil ? GL_FLOAT_32_UNSIGNED_INT_24_8_REV : transfer_type(format, formats[format].dtype);
    const void *value = formats[format].class == DEPTH ? (const void *)&nearest : garbage;
    if (image->buffer) glClearNamedBufferData(image->buffer, formats[format].internal, layout, type, value);
    for (int level = 0; !image->buffer && level < image->desc.levels; level++)
        glClearTexImage(image->id, level, layout, type, value);
}

// One texture cannot be sampled as depth and as stencil at once.
static void make_stencil_view(gb_image *image) {
    glGenTextures(1, &image->stencil_view);
    glTextureView(image->stencil_view, GL_TEXTURE_2D, image->id, GL_DEPTH32F_STENCIL8, 0, 1, 0, 1);
    glTextureParameteri(image->stencil_view, GL_DEPTH_STENCIL_TEXTURE_MODE, GL_STENCIL_INDEX);
}

gb_image *gb_image_create(gb_image_desc desc) {
    if (desc.type == GB_TEXELS && desc.width > gb_gpu.max_texels)
        gb_fail(GB_ERROR_VALUE, "an array of %d elements is past this device's limit of %d", desc.width,
                gb_gpu.max_texels);
    gb_image *image = gb_failed() ? NULL : gb_allocate(1, sizeof *image);
    if (!image) return NULL;
    image->desc = gb_image_desc_complete(desc);
    glCreateTextures(targets[desc.type], 1, &image->id);
    allocate_storage(image);
    if (desc.type != GB_TEXELS) complete_for_image_access(image);
    if (desc.format == GB_DEPTH32F_STENCIL8) make_stencil_view(image);
    if (!gb_gpu_check("making a texture")) {
        gb_image_destroy(image);
        return NULL;
    }
    gb_image_spoil(image);
    return image;
}

void gb_image_destroy(void *pointer) {
    gb_image *image = pointer;
    if (!image) return;
    glDeleteTextures(2, (GLuint[]){image->id, image->stencil_view});
    glDeleteBuffers(1, &image->buffer);
    gb_readback_forget(image);
    gb_buffer_destroy(image->staging);
    free(image->viewed);
    free(image);
}

void gb_image_write(gb_image *image, gb_dtype dtype, int channels, const void *data) {
    if (gb_failed()) return;
    const gb_image_desc *desc = &image->desc;
    GLenum format = transfer_format(desc->format, channels), type = transfer_type(desc->format, dtype);
    if (desc->type == GB_TEXELS)
        glNamedBufferSubData(image->buffer, 0, (GLsizeiptr)gb_image_bytes(image), data);
    else if (desc->type == GB_2D)
        glTextureSubImage2D(image->id, 0, 0, 0, desc->width, desc->height, format, type, data);
    else
        glTextureSubImage3D(image->id, 0, 0, 0, 0, desc->width, desc->height, desc->depth, format, type, data);
}

static int width_of(const gb_image *image, gb_region region) {
    return GB_MAX(image->desc.width >> region.level, 1);
}

static int rows_of(const gb_image *image, gb_region region) {
    return region.rows ? region.rows : GB_MAX(image->desc.height >> region.level, 1);
}

void gb_image_fill(gb_image *image, gb_region region, const void *texel) {
    if (gb_failed()) return;
    gb_format format = image->desc.format;
    glClearTexSubImage(image->id, region.level, 0, region.first_row, region.layer, width_of(image, region),
                       rows_of(image, region), 1, transfer_format(format, formats[format].channels),
                       transfer_type(format, formats[format].dtype), texel);
}

void gb_image_read(const gb_image *image, gb_region region, gb_dtype dtype, int channels, void *data) {
    if (gb_failed()) return;
    const gb_image_desc *desc = &image->desc;
    int width = width_of(image, region), rows = rows_of(image, region);
    size_t bytes = (size_t)width * (size_t)rows * (size_t)channels * gb_dtype_size(dtype);
    gb_placement_spread();
    glGetTextureSubImage(image->id, region.level, 0, region.first_row, region.layer, width, rows, 1,
                         transfer_format(desc->format, channels), transfer_type(desc->format, dtype), (GLsizei)bytes,
                         data);
}

void gb_image_copy(const gb_image *source, int source_layer, gb_image *destination, int destination_layer) {
    if (gb_failed()) return;
    glCopyImageSubData(source->id, targets[source->desc.type], 0, 0, 0, source_layer, destination->id,
                       targets[destination->desc.type], 0, 0, 0, destination_layer, source->desc.width,
                       source->desc.height, 1);
}

void gb_image_mipmap(gb_image *image) {
    if (!gb_failed() && image->desc.levels > 1) glGenerateTextureMipmap(image->id);
}

static GLuint sampler(gb_sampling sampling) {
    static const GLint wraps[] = {GL_CLAMP_TO_EDGE, GL_REPEAT, GL_MIRRORED_REPEAT};
    GLuint *id = &gb_gpu.samplers[sampling.linear | sampling.mipmaps << 1 | sampling.compare << 2 |
                                  sampling.wrap_u << 3 | sampling.wrap_v << 5];
    if (*id) return *id;
    GLint filter = sampling.linear ? GL_LINEAR : GL_NEAREST;
    GLint mip_filter = sampling.linear ? GL_LINEAR_MIPMAP_LINEAR : GL_NEAREST_MIPMAP_NEAREST;
    glCreateSamplers(1, id);
    glSamplerParameteri(*id, GL_TEXTURE_MAG_FILTER, filter);
    glSamplerParameteri(*id, GL_TEXTURE_MIN_FILTER, sampling.mipmaps ? mip_filter : filter);
    glSamplerParameteri(*id, GL_TEXTURE_WRAP_S, wraps[sampling.wrap_u]);
    glSamplerParameteri(*id, GL_TEXTURE_WRAP_T, wraps[sampling.wrap_v]);
    glSamplerParameteri(*id, GL_TEXTURE_WRAP_R, wraps[sampling.wrap_u]);
    glSamplerParameteri(*id, GL_TEXTURE_COMPARE_MODE, sampling.compare ? GL_COMPARE_REF_TO_TEXTURE : GL_NONE);
    glSamplerParameteri(*id, GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL);
    return *id;
}

void gb_bind_texture(int unit, const gb_image *image, gb_sampling sampling) {
    // An integer texture with a linear filter is incomplete.
    if (image && (formats[image->desc.format].class == INTEGER || sampling.stencil)) sampling.linear = false;
    glBindTextureUnit((GLuint)unit, !image ? 0 : sampling.stencil ? image->stencil_view : image->id);
    glBindSampler((GLuint)unit, sampler(sampling));
}

void gb_bind_image(int unit, const gb_image *image, int level) {
    GLenum format = image ? formats[image->desc.format].internal : GL_R8;
    glBindImageTexture((GLuint)unit, image ? image->id : 0, level, GL_TRUE, 0, GL_READ_WRITE, format);
}
