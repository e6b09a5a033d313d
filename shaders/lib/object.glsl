// The node that is being drawn, for users' GLSL. A program with this block is not instanced.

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
