// Writes those of the label buffers that are attached.
#include "lib/hit.glsl"

#ifdef GB_LOCATION_object_id
layout(location = GB_LOCATION_object_id) out int gb_object;
#endif
#ifdef GB_LOCATION_primitive
layout(location = GB_LOCATION_primitive) out uvec4 gb_primitive;
#endif
#ifdef GB_LOCATION_local
layout(location = GB_LOCATION_local) out vec4 gb_local;
#endif
#ifdef GB_LOCATION_face
layout(location = GB_LOCATION_face) out vec4 gb_face;
#endif

void gb_write_labels(gb_Hit hit) {
#ifdef GB_LOCATION_object_id
    gb_object = hit.object_id;
#endif
#ifdef GB_LOCATION_primitive
    gb_primitive = uvec4(hit.primitive, hit.item, floatBitsToUint(hit.uv));
#endif
#ifdef GB_LOCATION_local
    gb_local = vec4(hit.local_position, hit.march_steps);
#endif
#ifdef GB_LOCATION_face
    gb_face = vec4(hit.front_facing ? hit.face_normal : -hit.face_normal, 0.0);
#endif
}
