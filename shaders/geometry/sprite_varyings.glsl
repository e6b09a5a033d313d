// What points and lines hand on. The linker drops whatever the fragment stage does not read.

#ifdef GB_POINTS
#define GB_ALONG_SPRITE flat
#else
#define GB_ALONG_SPRITE smooth
#endif

#define GB_SPRITE_VARYINGS \
    gb_SpriteVaryings { \
        GB_ALONG_SPRITE vec3 local_position; \
        GB_ALONG_SPRITE vec4 color; \
        float u; \
        noperspective float v; \
        flat vec3 normal; \
        flat ivec3 ids; /* primitive, object and item */ \
    }
