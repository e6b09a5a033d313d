// Light that is computed at vertices.

#if defined(GB_GEOMETRY_STAGE) || (defined(GB_VERTEX_STAGE) && !defined(GB_GEOMETRY_HOOK))
// Every kind of geometry calls this for each vertex.
void gb_light_vertex(vec3 relative, vec3 normal) {}
#endif
