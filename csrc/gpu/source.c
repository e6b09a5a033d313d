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

static void append(gb_assembly *assembly, int origin);

// The text's index among the origins, or -1 after a failure.
static int add_origin(gb_assembly *assembly, gb_source source) {
    if (assembly->origin_count == GB_MAX_SOURCE_FILES) gb_fail(GB_ERROR_SHADER, "a shader includes too many files");
    if (gb_failed()) return -1;
    assembly->origins[assembly->origin_count] = source;
    return assembly->origin_count++;
}

// Only the compiler knows which conditionals hold, so a file that was named inside one is repeated, under a guard.
static void include(gb_assembly *assembly, const gb_embedded_file *file) {
    int origin = 0;
    while (origin < assembly->origin_count && assembly->origins[origin].text != file->text) origin++;
    bool is_new = origin == assembly->origin_count;
    if (is_new) origin = add_origin(assembly, (gb_source){file->path, file->text, file->path});
    if (origin < 0 || assembly->is_certain[origin]) return;
    assembly->is_certain[origin] = !assembly->open_conditionals;
    bool is_guarded = !is_new || assembly->open_conditionals;
    if (is_guarded) gb_text_format(&assembly->text, "#ifndef GB_FILE_%d\n#define GB_FILE_%d\n", origin, origin);
    append(assembly, origin);
    if (is_guarded) gb_text_format(&assembly->text, "#endif\n");
}

static void append_line(gb_assembly *assembly, const gb_source *source, int number, const char *line) {
    const char *path = directive(line, "include");
    const gb_embedded_file *file = path && *path ? find_file(path + 1, strcspn(path + 1, "\">\n")) : NULL;
    if (file) {
        include(assembly, file);
    } else if (path) {
        fail_include(source, number, line);
    } else {
        if (!directive(line, "version")) gb_text_add(&assembly->text, line, line_length(line));
        gb_text_add(&assembly->text, "\n", 1);
    }
}

static void append(gb_assembly *assembly, int origin) {
    if (origin < 0) return;
    const gb_source *source = &assembly->origins[origin];
    int base = (origin + 1) * LINES_PER_ORIGIN, number = 1, outside = assembly->open_conditionals;
    bool may_skip_a_file = false; // and with it the #line that follows it
    gb_text_format(&assembly->text, "#line %d\n", base + number);
    for (const char *line = source->text; *line; line = next_line(line), number++) {
        bool includes = directive(line, "include"), ends = directive(line, "endif");
        if (directive(line, "if")) assembly->open_conditionals++;
        if (ends && assembly->open_conditionals > outside) assembly->open_conditionals--;
        may_skip_a_file |= includes && assembly->open_conditionals > outside;
        append_line(assembly, source, number, line);
        if (includes || (may_skip_a_file && (ends || directive(line, "el"))))
            gb_text_format(&assembly->text, "#line %d\n", base + number + 1);
    }
    assembly->open_conditionals = outside;
}

void gb_assemble(gb_assembly *assembly, gb_source source) {
    const gb_embedded_file *file = source.file ? find_file(source.file, strlen(source.file)) : NULL;
    if (file)
        include(assembly, file);
    else if (source.file)
        gb_fail(GB_ERROR_SHADER, "the build lacks the shader %s", source.file);
    else if (source.text)
        append(assembly, add_origin(assembly, source));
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
