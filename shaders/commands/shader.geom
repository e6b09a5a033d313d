// Comes before a user's geometry stage.
#include "lib/frame.glsl"
#include "lib/object.glsl"
#include "lib/view.glsl"
