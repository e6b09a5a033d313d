// What is the same in every pass of a frame.

layout(std140, binding = 1) uniform gb_FrameBlock {
    vec3 gb_main_light_direction; // towards the first directional light
    float gb_time;
    vec3 gb_main_light_color; // times its intensity; black if there is none
    float gb_exposure;
    vec3 gb_background_color;
    float gb_picture_height; // in pixels; on a face of a lens's cube, those of its 90°
    vec3 gb_ambient_sh[9];
};

vec3 gb_evaluate_sh(vec3 c[9], vec3 n) {
    return max(c[0] + c[1] * n.y + c[2] * n.z + c[3] * n.x + c[4] * (n.x * n.y) + c[5] * (n.y * n.z) +
               c[6] * (3.0 * n.z * n.z - 1.0) + c[7] * (n.x * n.z) + c[8] * (n.x * n.x - n.y * n.y), 0.0);
}

// The ambient light that a white diffuse surface with this world normal gives back.
vec3 gb_sh(vec3 normal) { return gb_evaluate_sh(gb_ambient_sh, normal); }

#ifdef GB_BACKGROUND_IMAGE
uniform sampler2D gb_background_image;
vec3 gb_background(ivec2 pixel) { return texelFetch(gb_background_image, pixel, 0).rgb; }
#else
vec3 gb_background(ivec2 pixel) { return gb_background_color; }
#endif
