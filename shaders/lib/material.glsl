// The one surface function: a hit and a material become a Surface.
#include "lib/hit.glsl"
#include "lib/surface.glsl"

layout(std140, binding = 3) uniform gb_MaterialBlock {
    vec4 color;
    vec3 specular;
    float metallic;
    vec3 emission;
    float roughness;
    float occlusion, normal_scale, occlusion_strength, lightmap_intensity;
    float alpha_cutoff, transmission, specular_factor, ior;
#ifdef GB_UV_TRANSFORMS
    vec3 uv_transforms[2 * GB_UV_TRANSFORMS];
#endif
} gb_material;

uniform sampler2D gb_color_texture, gb_metallic_roughness_texture, gb_normal_texture, gb_occlusion_texture, gb_emission_texture,
    gb_specular_texture, gb_specular_factor_texture, gb_specular_tint_texture, gb_transmission_texture, gb_lightmap_texture;

#ifdef GB_UV_TRANSFORMS
vec2 gb_transform_uv(int slot, vec2 uv) {
    return vec2(dot(gb_material.uv_transforms[2 * slot], vec3(uv, 1.0)), dot(gb_material.uv_transforms[2 * slot + 1], vec3(uv, 1.0)));
}
#endif

// The tangent runs along u. The bitangent runs up the image, which is against v.
void gb_find_tangents(gb_Hit hit, vec3 relative, vec2 uv, out vec3 tangent, out vec3 bitangent) {
    vec3 right = dFdx(relative), down = dFdy(relative);
    vec2 uv_right = dFdx(uv), uv_down = dFdy(uv);
    float orientation = sign(uv_right.x * uv_down.y - uv_right.y * uv_down.x);
    vec3 along_u = (right * uv_down.y - down * uv_right.y) * orientation, along_v = (down * uv_right.x - right * uv_down.x) * orientation;
    bool is_given = dot(hit.tangent.xyz, hit.tangent.xyz) > 0.0;
    mat3 frame = gb_tangent_frame(hit.normal, vec4(gb_normalize(is_given ? hit.tangent.xyz : along_u), 1.0));
    tangent = frame[0];
    bitangent = frame[1];
    if (is_given ? hit.tangent.w < 0.0 : dot(bitangent, along_v) > 0.0) bitangent = -bitangent;
}

void gb_orient(inout Surface s, gb_Hit hit, vec3 relative) {
    float side = hit.front_facing ? 1.0 : -1.0;
#ifdef GB_NORMAL_UV
    gb_find_tangents(hit, relative, GB_NORMAL_UV, s.tangent, s.bitangent);
    vec3 bump = (texture(gb_normal_texture, GB_NORMAL_UV).xyz * 2.0 - 1.0) * vec3(vec2(gb_material.normal_scale), 1.0);
    s.normal = gb_normalize(mat3(s.tangent, s.bitangent, hit.normal) * bump) * side;
#else
    gb_find_tangents(hit, relative, s.uv, s.tangent, s.bitangent);
    s.normal = hit.normal * side;
#endif
    s.tangent *= side;
    s.bitangent *= side;
    s.face_normal = hit.face_normal * side;
}

void gb_apply_specular(inout Surface s) {
    s.specular = gb_material.specular;
#if defined(GB_SPECULAR_WORKFLOW) && defined(GB_SPECULAR_UV)
    vec4 gloss = texture(gb_specular_texture, GB_SPECULAR_UV);
    s.specular *= gloss.rgb;
    s.roughness = 1.0 - (1.0 - s.roughness) * gloss.a;
#elif !defined(GB_SPECULAR_WORKFLOW)
#ifdef GB_SPECULAR_TINT_UV
    s.specular *= texture(gb_specular_tint_texture, GB_SPECULAR_TINT_UV).rgb;
#endif
    s.specular = min(s.specular, 1.0) * gb_material.specular_factor;
#ifdef GB_SPECULAR_FACTOR_UV
    s.specular *= texture(gb_specular_factor_texture, GB_SPECULAR_FACTOR_UV).a;
#endif
#endif
}

void gb_apply_material(inout Surface s) {
#ifdef GB_INSTANCE_COLOR // the hit's colour has the material's in it
    vec4 color = vec4(1.0, 1.0, 1.0, gb_material.color.a) * s.vertex_color;
#else
    vec4 color = gb_material.color * s.vertex_color;
#endif
    s.metallic = gb_material.metallic;
    s.roughness = gb_material.roughness;
    s.occlusion = gb_material.occlusion;
    s.emission = gb_material.emission;
    s.transmission = gb_material.transmission;
#ifdef GB_COLOR_UV
    color *= texture(gb_color_texture, GB_COLOR_UV);
#endif
#ifdef GB_METALLIC_ROUGHNESS_UV
    vec4 channels = texture(gb_metallic_roughness_texture, GB_METALLIC_ROUGHNESS_UV);
    s.roughness *= channels.g;
    s.metallic *= channels.b;
#endif
#ifdef GB_OCCLUSION_UV
    s.occlusion *= mix(1.0, texture(gb_occlusion_texture, GB_OCCLUSION_UV).r, gb_material.occlusion_strength);
#endif
#ifdef GB_EMISSION_UV
    s.emission *= texture(gb_emission_texture, GB_EMISSION_UV).rgb;
#endif
#ifdef GB_TRANSMISSION_UV
    s.transmission *= texture(gb_transmission_texture, GB_TRANSMISSION_UV).r;
#endif
    s.color = color.rgb;
    s.alpha = color.a;
    gb_apply_specular(s);
#ifdef GB_PLAIN_DIELECTRIC // the commonest material; constants spare llvmpipe five reads for each lane
    s.metallic = 0.0;
    s.specular = vec3(0.04);
#endif
}

#ifdef GB_SURFACE_HOOK
void surface(inout Surface s);
#endif

// Afterwards `emission` is all the light that lighting does not compute: an unlit colour and baked light too.
Surface gb_make_surface(gb_Hit hit, vec3 relative, float depth) {
    Surface s;
    s.position = relative + gb_camera_position;
    s.local_position = hit.local_position;
    s.uv = hit.uv;
    s.uv2 = hit.uv2;
    s.screen_uv = gl_FragCoord.xy / gb_resolution;
    s.depth = depth;
    s.view_direction = gb_towards_eye(relative);
    s.vertex_color = hit.color;
    s.front_facing = hit.front_facing;
    s.march_steps = hit.march_steps;
    s.march_length = hit.march_length;
    s.march_distance = hit.march_distance;
    gb_orient(s, hit, relative);
    gb_apply_material(s);
#ifdef GB_SURFACE_HOOK
    surface(s);
    s.normal = gb_normalize(s.normal);
#endif
#ifdef GB_UNLIT
    s.emission += s.color;
#elif defined(GB_LIGHTMAP_UV)
    s.emission += s.color * (1.0 - s.metallic) * texture(gb_lightmap_texture, GB_LIGHTMAP_UV).rgb * (gb_material.lightmap_intensity * s.occlusion);
#endif
    return s;
}
