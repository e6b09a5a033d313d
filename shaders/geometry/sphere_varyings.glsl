// What a fragment knows of its sphere.

#define GB_SPHERE_MEMBERS(name, qualifier) \
    name { \
        qualifier vec4 sphere; /* its centre as a relative position, and its local radius */ \
        qualifier vec3 local_center; \
        qualifier vec4 color; \
        qualifier ivec3 ids; /* primitive, object and item */ \
    }

#define GB_SPHERE_VARYINGS GB_SPHERE_MEMBERS(gb_SphereVaryings, flat)
