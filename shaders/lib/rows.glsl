// A kernel may take two pixels at once, one above the other. They then share the start of the invocation, its uniforms
// and its tiled lights, and each fills the other's waits for memory. Steps are repeated for each row `i` by a macro,
// since drivers do not unroll long loops.
#ifdef GB_IN_PAIRS
#define GB_ROWS 2
#define GB_EACH_ROW(step) { const int i = 0; step; } { const int i = 1; step; }
#else
#define GB_ROWS 1
#define GB_EACH_ROW(step) { const int i = 0; step; }
#endif
