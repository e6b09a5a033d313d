// Copies an image, to another size if need be.

#ifdef GB_SOME_PIXELS
uniform usampler2D gb_changed;
#endif

#ifdef GB_INTEGERS
uniform isampler2D gb_integers;
int gb_copied;
#else
vec4 gb_copied;
#endif

// Each bilinear tap averages four texels, so a grid of them averages all that a pixel covers.
vec4 gb_resample() {
    ivec2 taps = clamp(ivec2(ceil(vec2(textureSize(gb_source, 0)) / gb_resolution * 0.5 - 0.01)), 1, 64);
    vec4 sum = vec4(0.0);
    for (int y = 0; y < taps.y; y++)
        for (int x = 0; x < taps.x; x++)
            sum += textureLod(gb_source, (floor(gl_FragCoord.xy) + (vec2(x, y) + 0.5) / vec2(taps)) / gb_resolution, 0.0);
    return sum / float(taps.x * taps.y);
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
#ifdef GB_SOME_PIXELS
    if (texelFetch(gb_changed, pixel, 0).x == 0u) discard;
#endif
#if defined(GB_INTEGERS)
    gb_copied = texelFetch(gb_integers, pixel, 0).x;
#elif defined(GB_RESIZES)
    gb_copied = gb_resample();
#else
    gb_copied = texelFetch(gb_source, pixel, 0);
#endif
#if GB_CHANNELS == 1 && !defined(GB_INTEGERS)
    gb_copied = gb_widen(gb_copied.x);
#endif
}
