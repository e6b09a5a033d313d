// What a vertex hook sees.

// In the geometry's own coordinates.
struct Vertex {
    vec3 position, normal;
    vec4 tangent, color;
    vec2 uv, uv2;
};

#ifdef GB_VERTEX_HOOK
void vertex(inout Vertex v);
#endif
