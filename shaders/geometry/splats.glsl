// With GB_SPLATTED the CPU has found the nearest primitive at each pixel, and one quad over them all is drawn. Its
// fragments then fetch their primitive as vertices otherwise do.
#include "geometry/sprite.glsl"

#if defined(GB_SPLATTED) && defined(GB_VERTEX_STAGE)
uniform vec4 gb_splat_bounds; // the first column and row, and the last

void main() {
    gl_Position = vec4(gb_pixel_to_ndc(mix(gb_splat_bounds.xy, gb_splat_bounds.zw + 1.0, gb_quad_corner(gl_VertexID))), 0.5, 1.0);
    gb_hand_on_instance();
}
#elif defined(GB_SPLATTED)
uniform isampler2D gb_splats;

// -1 where there is none.
int gb_splatted_index() { return texelFetch(gb_splats, ivec2(gl_FragCoord.xy), 0).x; }
#endif
