// What hooks see. Directions are unit vectors in world axes.

struct Surface {
    // Where it is.
    vec3 position, local_position;
    vec2 uv, uv2;
    vec2 screen_uv;      // from the top left
    float depth;         // along the view axis
    vec3 view_direction; // towards the eye
    vec3 face_normal, tangent, bitangent;
    vec4 vertex_color;
    bool front_facing;
    int march_steps;
    float march_length, march_distance;

    // What it is made of. F0 is mix(specular, color, metallic), and the diffuse colour is color × (1 - metallic).
    vec3 color, specular, emission, normal;
    float metallic, roughness, occlusion, alpha, transmission;
};

struct Light {
    vec3 direction; // towards the light
    vec3 color;     // what arrives: intensity, falloff, cone and shadow included
    float shadow;
};

// A surface as lighting needs it.
struct gb_Point {
    ivec2 pixel;
    vec3 relative, normal, view;
    vec3 diffuse, specular;
    float roughness, occlusion;
    bool receives_shadows;
};
