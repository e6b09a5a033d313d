// What a mesh's vertices hand on. The linker drops whatever the fragment stage does not read.

#define GB_MESH_VARYINGS \
    gb_MeshVaryings { \
        vec3 relative, local_position, normal; \
        vec4 tangent, color; \
        vec2 uv, uv2; \
        flat vec3 face_normal, instance_color; \
        flat ivec3 ids; /* primitive, object and item */ \
    }

#if defined(GB_VERTEX_HOOK) || defined(GB_GEOMETRY_HOOK)
#define GB_MOVED // the stored face normals no longer hold
#endif
