#include "scene/effects.h"

static const gb_field fields[] = {{GB_FIELD(gb_ssr, intensity, NUMBERS), .initial = {1}, .max = GB_HUGE}};

const gb_class gb_ssr_class = {"ssr", sizeof(gb_ssr), GB_FIELDS(fields)};
const gb_class gb_ssao_class = {"ssao", sizeof(gb_ssao), GB_FIELDS(fields)};
const gb_class gb_bloom_class = {"bloom", sizeof(gb_bloom), GB_FIELDS(fields)};
