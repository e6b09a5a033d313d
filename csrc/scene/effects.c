#include "scene/effects.h"

#include <math.h>

#define OPTIONAL_LENGTH .optional = true, .initial = {NAN}, .min = 1 / GB_HUGE, .max = GB_HUGE

// The counts keep a shader within the 65,535 loop iterations that llvmpipe allows.
static const gb_field ssr_fields[] = {
    {GB_FIELD(gb_ssr, intensity, NUMBERS), .initial = {1}, .max = 1},
    {GB_FIELD(gb_ssr, thickness, NUMBERS), OPTIONAL_LENGTH},
    {GB_FIELD(gb_ssr, max_roughness, NUMBERS), .initial = {0.8}, .max = 1},
    {GB_FIELD(gb_ssr, max_distance, NUMBERS), OPTIONAL_LENGTH},
    {GB_FIELD(gb_ssr, max_depth, NUMBERS), OPTIONAL_LENGTH},
    {GB_FIELD(gb_ssr, edge_fade, NUMBERS), .initial = {0.05}, .max = 0.5},
    {GB_FIELD(gb_ssr, facing_fade, NUMBERS), .initial = {0.25}, .max = 2},
    {GB_FIELD(gb_ssr, steps, INTEGER), .initial = {256}, .min = 1, .max = 4096},
};

static const gb_field ssao_fields[] = {
    {GB_FIELD(gb_ssao, intensity, NUMBERS), .initial = {1}, .max = 16},
    {GB_FIELD(gb_ssao, radius, NUMBERS), OPTIONAL_LENGTH},
    {GB_FIELD(gb_ssao, slices, INTEGER), .initial = {2}, .min = 1, .max = 32},
    {GB_FIELD(gb_ssao, steps, INTEGER), .initial = {4}, .min = 1, .max = 64},
};

static const gb_field bloom_fields[] = {
    {GB_FIELD(gb_bloom, intensity, NUMBERS), .initial = {0.25}, .max = GB_HUGE},
    {GB_FIELD(gb_bloom, threshold, NUMBERS), .initial = {1}, .max = GB_HUGE},
    {GB_FIELD(gb_bloom, radius, NUMBERS), .initial = {0.04}, .min = 0.001, .max = 1},
};

const gb_class gb_ssr_class = {"ssr", sizeof(gb_ssr), GB_FIELDS(ssr_fields)};
const gb_class gb_ssao_class = {"ssao", sizeof(gb_ssao), GB_FIELDS(ssao_fields)};
const gb_class gb_bloom_class = {"bloom", sizeof(gb_bloom), GB_FIELDS(bloom_fields)};
