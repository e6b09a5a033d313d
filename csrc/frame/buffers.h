// What passes hand to one another. A shader reaches a buffer's image as gb_<name>_buffer.
#pragma once

#include <stdint.h>

#define GB_BUFFERS(X)                                                                 \
    X(DEPTH, raw_depth)                                                               \
    X(RT0, rt0)                                                                       \
    X(RT1, rt1)                                                                       \
    X(RT2, rt2)                                                                       \
    X(RT3, rt3)                                                                       \
    X(STENCIL, stencil) /* part of raw_depth's image */                               \
    X(OBJECT_ID, object_id)                                                           \
    X(PRIMITIVE, primitive) /* primitive, item, and the bits of uv */                 \
    X(LOCAL, local)         /* local position, and march steps */                     \
    X(FACE, face)           /* geometric normal */                                    \
    X(PREPASS_HITS, prepass_hits)                                                     \
    X(LIGHTS, lights)     /* with a block, and texels if there are many */            \
    X(INDIRECT, indirect) /* these two publish bindings instead of having an image */ \
    X(SHADOW_MAPS, shadow_maps)                                                       \
    X(LIGHT_TILES, light_tiles)                                                       \
    X(FORWARD_TILES, forward_tiles)                                                   \
    X(SHADOW, shadow)                                                                 \
    X(AMBIENT_OCCLUSION, ambient_occlusion)                                           \
    X(HDR, hdr) /* radiance over the background, and coverage */                      \
    X(REFLECTION, reflection)                                                         \
    X(REFLECTION_HIT, reflection_hit)                                                 \
    X(GRAB, grab) /* the opaque scene, for transmission */                            \
    X(COLOR, color)

#define GB_BUFFER_INDEX(NAME, name) GB_##NAME,
// Textures that commands make are numbered from GB_FIRST_USER_BUFFER on.
typedef enum { GB_BUFFERS(GB_BUFFER_INDEX) GB_FIRST_USER_BUFFER, GB_BUFFER_COUNT = 64 } gb_buffer;

// A set of buffers.
typedef uint64_t gb_buffers;

#define GB_BIT(buffer) ((gb_buffers)1 << (buffer))
#define GB_BUILT_IN (GB_BIT(GB_FIRST_USER_BUFFER) - 1)
#define GB_SURFACE (GB_BIT(GB_RT0) | GB_BIT(GB_RT1) | GB_BIT(GB_RT2) | GB_BIT(GB_RT3) | GB_BIT(GB_STENCIL))
// In the packed layout these two also hold rt2 and the stencil.
#define GB_PACKED_SURFACE (GB_BIT(GB_RT0) | GB_BIT(GB_RT1))
#define GB_LABELS (GB_BIT(GB_OBJECT_ID) | GB_BIT(GB_PRIMITIVE) | GB_BIT(GB_LOCAL) | GB_BIT(GB_FACE))
// What lib/gbuffer.glsl reads.
#define GB_GBUFFER (GB_BIT(GB_DEPTH) | GB_SURFACE)
// What lighting a surface takes, besides the surface.
#define GB_ILLUMINATION (GB_BIT(GB_LIGHTS) | GB_BIT(GB_INDIRECT) | GB_BIT(GB_SHADOW_MAPS))

// lib/gbuffer.glsl repeats these.
enum { GB_STENCIL_LIT = 128, GB_STENCIL_FORWARD = 32, GB_STENCIL_UNSHADOWED = 16 };
