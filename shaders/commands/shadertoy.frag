// Comes before a shader in Shadertoy's form, and gives it that site's inputs, with the origin at the bottom left.

uniform sampler2D iChannel0, iChannel1, iChannel2, iChannel3;
uniform vec4 iMouse;

const float iFrameRate = 60.0, iTimeDelta = 1.0 / iFrameRate, iSampleRate = 44100.0;
vec3 iResolution = vec3(gb_resolution, 1.0);
float iTime = gb_time;
int iFrame = int(round(gb_time * iFrameRate));
vec4 iDate = vec4(0.0, 0.0, 0.0, gb_time);
#define iChannelTime float[4](iTime, iTime, iTime, iTime)
#define gb_channel_size(channel) vec3(textureSize(channel, 0), 1.0)
#define iChannelResolution \
    vec3[4](gb_channel_size(iChannel0), gb_channel_size(iChannel1), gb_channel_size(iChannel2), gb_channel_size(iChannel3))

vec4 gb_upward_coordinates() { return vec4(gl_FragCoord.x, gb_resolution.y - gl_FragCoord.y, gl_FragCoord.zw); }

vec4 gb_image = vec4(0.0, 0.0, 0.0, 1.0);

// Its parameters' qualifiers vary, so it cannot be declared ahead; the call follows the user's text instead.
#define GB_CALL_MAIN_IMAGE void main() { mainImage(gb_image, vec2(gb_upward_coordinates())); }

#define HW_PERFORMANCE 0
#define gl_FragCoord gb_upward_coordinates()
#define dFdy(x) (-dFdy(x))
// Keywords here that are free names in WebGL.
#define buffer gb_word_buffer
#define precise gb_word_precise
#define shared gb_word_shared
