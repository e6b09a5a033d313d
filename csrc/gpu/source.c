#include "gpu/source.h"

#include "base/error.h"
#include "base/memory.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

// Drivers disagree about source string numbers, but all report lines. So each origin gets a range of line numbers.
enum { LINES_PER_ORIGIN = 100000, MAX_MESSAGES = 8 };

static size_t line_length(const char *line) {
    return strcspn(line, "\n");
}

static const char *next_line(const char *line) {
    line += line_length(line);
    return *line ? line + 1 : line;
}

// What follows `#name` on this line, or NULL.
static const char *directive(const char *line, const char *name) {
    line += strspn(line, " \t");
    if (*line != '#') return NULL;
    line += 1 + strspn(line + 1, " \t");
    return strncmp(line, name, strlen(name)) ? NULL : line + strlen(name) + strspn(line + strlen(name), " \t");
}

static const gb_embedded_file *find_file(const char *path, size_t length) {
    for (const gb_embedded_file *file = gb_embedded_files; file->path; file++)
        if (strlen(file->path) == length && !strncmp(file->path, path, length)) return file;
    return NULL;
}

static bool fail_include(const gb_source *from, int number, const char *line) {
    gb_text library = {0};
    for (const gb_embedded_file *file = gb_embedded_files; file->path; file++)
        if (!strncmp(file->path, "lib/", 4)) gb_text_join(&library, ", ", file->path);
    gb_fail(GB_ERROR_SHADER, "%s, line %d: no such file to include\n    %.*s\nThe library has: %s", from->label, number,
            (int)line_length(line), line, gb_text_chars(&library));
    gb_text_free(&library);
    return false;
}

static void append(gb_assembly *assembly, gb_source source);

static void include(gb_assembly *assembly, const gb_embedded_file *file) {
    for (int i = 0; i < assembly->origin_count; i++)
        if (assembly->origins[i].text == file->text) return;
    append(assembly, (gb_source){file->path, file->text, file->path});
}

static void append(gb_assembly *assembly, gb_source source) {
    if (assembly->origin_count == GB_MAX_SOURCE_FILES) gb_fail(GB_ERROR_SHADER, "a shader includes too many files");
    if (gb_failed()) return;
    assembly->origins[assembly->origin_count++] = source;
    int base = assembly->origin_count * LINES_PER_ORIGIN, number = 1;
    gb_text_format(&assembly->text, "#line %d\n", base + number);
    for (const char *line = source.text; *line; line = next_line(line), number++) {
        const char *path = directive(line, "include");
        if (path) {
            const gb_embedded_file *file = *path ? find_file(path + 1, strcspn(path + 1, "\">\n")) : NULL;
            if (file)
                include(assembly, file);
            else
                fail_include(&source, number, line);
            gb_text_format(&assembly->text, "#line %d", base + number + 1);
        } else if (!directive(line, "version")) {
            gb_text_add(&assembly->text, line, line_length(line));
        }
        gb_text_add(&assembly->text, "\n", 1);
    }
}

void gb_assemble(gb_assembly *assembly, gb_source source) {
    const gb_embedded_file *file = source.file ? find_file(source.file, strlen(source.file)) : NULL;
    if (file)
        include(assembly, file);
    else if (source.file)
        gb_fail(GB_ERROR_SHADER, "the build lacks the shader %s", source.file);
    else if (source.text)
        append(assembly, source);
}

// Mesa writes "0:12(5): error", NVIDIA "0(12) : error" and others "ERROR: 0:12:". Returns the rest of the message.
static const char *parse_location(const char *message, long *line) {
    const char *at = message + strcspn(message, "0123456789\n");
    at += strspn(at, "0123456789");
    if ((*at != ':' && *at != '(') || !isdigit((unsigned char)at[1])) return NULL;
    char *rest;
    *line = strtol(at + 1, &rest, 10);
    return rest + strspn(rest, "()0123456789: ");
}

static void explain_message(const gb_assembly *assembly, const char *message, gb_text *explanation) {
    long location = 0;
    const char *rest = parse_location(message, &location);
    long index = location / LINES_PER_ORIGIN - 1, number = location % LINES_PER_ORIGIN;
    if (!rest || index < 0 || index >= assembly->origin_count) {
        gb_text_format(explanation, "\n%.*s", (int)line_length(message), message);
        return;
    }
    const gb_source *origin = &assembly->origins[index];
    const char *line = origin->as_written ? origin->as_written : origin->text;
    for (long i = 1; i < number && *next_line(line); i++) line = next_line(line);
    line += strspn(line, " \t");
    gb_text_format(explanation, "\n%s, line %ld: %.*s\n    %.*s", origin->label, number, (int)line_length(rest), rest,
                   (int)GB_MIN(line_length(line), 200), line);
}

void gb_explain_log(const gb_assembly *assembly, const char *log, gb_text *explanation) {
    int shown = 0;
    for (const char *message = log; *message && shown < MAX_MESSAGES; message = next_line(message)) {
        const char *warning = strstr(message, "warning");
        if (!line_length(message) || (warning && warning < next_line(message))) continue;
        explain_message(assembly, message, explanation);
        shown++;
    }
}
