#include "frame/filter/blur_plan.h"

#include <math.h>

// Far beyond any image's size, where a larger sigma changes nothing that can be seen.
static const double MAX_SIGMA = 1e7;

static gb_blur_profile gaussian_profile(double variance) {
    gb_blur_profile result = {(int)ceil(3 * sqrt(variance))};
    double sum = -1;
    for (int i = 0; i <= result.radius; i++) sum += 2 * exp(-i * i / (2 * variance));
    for (int i = 0; i <= result.radius; i++) result.weights[i] = (float)(exp(-i * i / (2 * variance)) / sum);
    return result;
}

// The widest whole box that stays within the variance, and a lighter pixel at each end for the rest.
static gb_blur_profile box_profile(double variance) {
    int whole = (int)((sqrt(12 * variance + 1) - 1) / 2), end = whole + 1;
    double width = 2 * whole + 1;
    double end_weight = width * (variance - whole * end / 3.0) / (2 * (end * end - variance));
    gb_blur_profile result = {end};
    for (int i = 0; i <= end; i++) result.weights[i] = (float)((i < end ? 1 : end_weight) / (width + 2 * end_weight));
    return result;
}

static const struct {
    double round_trip;                    // the variance that going down and up again adds, in the finer level's pixels
    gb_blur_profile (*separable)(double); // what finishes at the top; without it, the last two levels are blended
    double least_top_variance;            // what must be left for it, if the pyramid is not to show
} recipes[] = {
    [GB_BLUR_GAUSSIAN] = {1.5, gaussian_profile, 1.4},
    [GB_BLUR_BOX] = {1.5, box_profile, 16},
    [GB_BLUR_MIP] = {1.5},
    [GB_BLUR_KAWASE] = {5.0 / 3},
};

// Variances add, so each level asks the next for whatever its own two steps leave.
gb_blur_plan gb_plan_blur(double sigma, gb_blur_method method) {
    gb_blur_plan plan = {0};
    if (sigma <= 1e-3) return plan;
    double variance = pow(fmin(sigma, MAX_SIGMA), 2), round_trip = recipes[method].round_trip;
    for (; (variance - round_trip) / 4 > recipes[method].least_top_variance; plan.halvings++)
        variance = (variance - round_trip) / 4;
    if (recipes[method].separable)
        plan.top = recipes[method].separable(variance);
    else
        plan.halvings++, plan.sharp_share = 1 - variance / round_trip;
    return plan;
}
