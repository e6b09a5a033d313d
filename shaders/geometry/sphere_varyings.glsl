// What a sphere's triangle hands on.

#define GB_SPHERE_VARYINGS \
    gb_SphereVaryings { \
        flat vec4 sphere; /* its centre as a relative position, and its local radius */ \
        flat vec3 local_center; \
        flat vec4 color; \
        flat ivec3 ids; /* primitive, object and item */ \
    }
