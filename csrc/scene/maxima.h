// The stated limits. docs/limits.md lists them for users.
#pragma once

enum {
    GB_MAX_IMAGE_SIDE = 16384,
    GB_MAX_IMAGE_PIXELS = 100000000, // four floats a pixel must stay below llvmpipe's 2 GiB for one texture
    GB_MAX_PRIMITIVES = 100000000,   // vertices, triangles, points, segments or spheres of one geometry
    GB_MAX_NODES = 10000000,
    GB_MAX_NESTING = 1000,
    GB_MAX_LIGHTS = 32768, // llvmpipe ends a shader's loops after 65,535 iterations in all
    GB_MAX_SHADOWED_LIGHTS = 16,
    GB_MAX_CASCADES = 4,
    GB_MAX_PROBES = 8,
    GB_MAX_SAMPLES = 256,
};
