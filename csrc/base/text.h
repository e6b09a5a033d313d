// A growing string. Start with {0}; after a failed allocation it stays as it was and the error is pending.
#pragma once

#include <stddef.h>

typedef struct {
    char *chars;
    size_t length, capacity;
} gb_text;

void gb_text_add(gb_text *text, const char *chars, size_t length);
void gb_text_format(gb_text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
// Adds an item to a list, after `separator` unless it is the first.
void gb_text_join(gb_text *text, const char *separator, const char *item);
// Never NULL.
const char *gb_text_chars(const gb_text *text);
void gb_text_free(gb_text *text);
