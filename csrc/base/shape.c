#include "base/shape.h"

#include "base/error.h"
#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool axis_matches(const char **cursor, size_t length) {
    bool matches = false;
    for (;; ++*cursor) {
        matches |= !isdigit((unsigned char)**cursor) || strtoul(*cursor, NULL, 10) == length;
        *cursor += strcspn(*cursor, "|,;");
        if (**cursor != '|') return matches;
    }
}

// Tests one alternative, and leaves the cursor at its end.
static bool alternative_matches(const char **cursor, const gb_array *array) {
    bool matches = true;
    int axis = 0;
    for (; **cursor && **cursor != ';'; axis++) {
        if (**cursor == ',') ++*cursor;
        matches &= axis_matches(cursor, axis < array->ndim ? array->shape[axis] : 0);
    }
    return matches && axis == array->ndim;
}

static void spell_pattern(gb_text *text, const char *pattern) {
    for (const char *c = pattern; *c; c++) {
        const char *word = *c == ',' ? ", " : *c == '|' ? " or " : *c == ';' ? ") or (" : NULL;
        gb_text_add(text, word ? word : c, word ? strlen(word) : 1);
    }
}

bool gb_shape_check(const char *name, const char *pattern, const gb_array *array) {
    for (const char *cursor = pattern;; cursor++) {
        if (alternative_matches(&cursor, array)) return true;
        if (!*cursor) break;
    }
    gb_text wanted = {0}, given = {0};
    spell_pattern(&wanted, pattern);
    for (int i = 0; i < array->ndim; i++) gb_text_format(&given, "%s%zu", i ? ", " : "", array->shape[i]);
    gb_fail(GB_ERROR_VALUE, "%s must have shape (%s), not (%s)", name, gb_text_chars(&wanted), gb_text_chars(&given));
    gb_text_free(&wanted);
    gb_text_free(&given);
    return false;
}

gb_array gb_shape_fixed(const char *pattern) {
    gb_array array = {.dtype = GB_FLOAT64};
    for (char *cursor = (char *)pattern; cursor && *cursor; cursor += *cursor == ',')
        array.shape[array.ndim++] = strtoul(cursor, &cursor, 10);
    return array;
}
