// The node that is being drawn, for users' GLSL. A program with this block is not instanced.
#include "lib/common.glsl"

// Columns: tangent, bitangent and the unit normal. A tangent of zero, as on a mesh without any, picks some perpendicular.
mat3 gb_tangent_frame(vec3 normal, vec4 tangent) {
    vec3 along = tangent.xyz - normal * dot(normal, tangent.xyz);
    vec3 fallback = abs(normal.y) < 0.999 ? vec3(normal.z, 0.0, -normal.x) : vec3(normal.y, -normal.x, 0.0);
    along = gb_normalize(mix(fallback, along, bvec3(dot(along, along) > 1e-12)));
    return mat3(along, cross(normal, along) * (tangent.w < 0.0 ? -1.0 : 1.0), normal);
}

#ifdef GB_USER_CODE
layout(std140, binding = 4) uniform gb_ObjectBlock {
    mat4 gb_model, gb_model_inverse;
    mat4 gb_normal_matrix_4, gb_normal_matrix_inverse_4;
    mat4 gb_local_to_relative, gb_relative_to_local;
    int gb_object_id;
};

// Local normals to world ones, and back; renormalise the result.
#define gb_normal_matrix mat3(gb_normal_matrix_4)
#define gb_normal_matrix_inverse mat3(gb_normal_matrix_inverse_4)
#endif
