#include "base/text.h"

#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static char *extend(gb_text *text, size_t length) {
    if (!gb_reserve(&text->chars, &text->capacity, GB_MAX(text->length + length + 1, 256), 1)) return NULL;
    text->length += length;
    text->chars[text->length] = '\0';
    return text->chars + text->length - length;
}

void gb_text_add(gb_text *text, const char *chars, size_t length) {
    char *end = extend(text, length);
    if (end) memcpy(end, chars, length);
}

void gb_text_format(gb_text *text, const char *format, ...) {
    va_list measuring, writing;
    va_start(measuring, format);
    va_copy(writing, measuring);
    int length = vsnprintf(NULL, 0, format, measuring);
    char *end = length < 0 ? NULL : extend(text, (size_t)length);
    if (end) vsnprintf(end, (size_t)length + 1, format, writing);
    va_end(writing);
    va_end(measuring);
}

void gb_text_join(gb_text *text, const char *separator, const char *item) {
    gb_text_format(text, "%s%s", text->length ? separator : "", item);
}

const char *gb_text_chars(const gb_text *text) {
    return text->chars ? text->chars : "";
}

void gb_text_free(gb_text *text) {
    free(text->chars);
    *text = (gb_text){0};
}
