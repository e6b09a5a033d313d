// Light that is computed at vertices.

#ifdef GB_VERTEX_STAGE
// Every kind of geometry calls this for each vertex.
void gb_light_vertex(vec3 relative, vec3 normal) {}
#endif
