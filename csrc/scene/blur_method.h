// The kinds of blur that a command or a call may ask for.
#pragma once

typedef enum { GB_BLUR_GAUSSIAN, GB_BLUR_BOX, GB_BLUR_MIP, GB_BLUR_KAWASE } gb_blur_method;
#define GB_BLUR_METHOD_NAMES "gaussian", "box", "mip", "kawase"
