// One list of names gives both the bits of a shader variant and the #defines that they stand for.
#pragma once

#include <stdint.h>

#define FLAG_INDEX(name) name,
#define FLAG_NAME(name) "GB_" #name,
#define GB_DECLARE_FLAGS(LIST) \
    enum { LIST(FLAG_INDEX) }; \
    static const char *const flag_names[] = {LIST(FLAG_NAME)}

#define FLAG(name, condition) ((uint32_t)((condition) != 0) << (name))
