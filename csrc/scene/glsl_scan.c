#include "scene/glsl_scan.h"

#include "base/error.h"
#include "base/memory.h"

#include <ctype.h>
#include <string.h>

static const char *skip_blanks(const char *at) {
    for (;;) {
        if (isspace((unsigned char)*at)) {
            at++;
        } else if (!strncmp(at, "//", 2)) {
            at += strcspn(at, "\n");
        } else if (!strncmp(at, "/*", 2)) {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else {
            return at;
        }
    }
}

// Reads a word or one other character.
static bool next_token(const char **cursor, char token[GB_MAX_NAME]) {
    const char *start = skip_blanks(*cursor), *end = start;
    while (isalnum((unsigned char)*end) || *end == '_') end++;
    if (end == start && *end) end++;
    size_t length = GB_MIN((size_t)(end - start), GB_MAX_NAME - 1);
    memcpy(token, start, length);
    token[length] = 0;
    *cursor = end;
    return end > start;
}

// Passes an array size and an initialiser. True if another name follows.
static bool skip_to_next_name(const char **cursor) {
    char token[GB_MAX_NAME];
    for (int depth = 0; next_token(cursor, token) && token[0] != ';';) {
        depth += (strchr("([{", token[0]) != NULL) - (strchr(")]}", token[0]) != NULL);
        if (token[0] == ',' && depth == 0) return true;
    }
    return false;
}

static bool is_precision(const char *word) {
    return !strcmp(word, "highp") || !strcmp(word, "mediump") || !strcmp(word, "lowp");
}

bool gb_glsl_next_uniform(gb_glsl_scan *scan) {
    if (!scan->cursor) return false;
    if (!scan->in_declaration || !skip_to_next_name(&scan->cursor)) {
        while (next_token(&scan->cursor, scan->type) && strcmp(scan->type, "uniform") != 0) continue;
        while (next_token(&scan->cursor, scan->type) && is_precision(scan->type)) continue;
        if (*skip_blanks(scan->cursor) == '[') // as in "float[4] name"
            while (next_token(&scan->cursor, scan->name) && scan->name[0] != ']') continue;
    }
    scan->in_declaration = next_token(&scan->cursor, scan->name);
    return scan->in_declaration;
}

bool gb_glsl_mentions(const char *source, const char *word) {
    char token[GB_MAX_NAME];
    if (source && !strstr(source, word)) return false;
    while (source && next_token(&source, token))
        if (!strcmp(token, word)) return true;
    return false;
}

// Reads the type and names of a declaration.
static bool add_ports(const char **cursor, int location, gb_ports *ports) {
    char type[GB_MAX_NAME], name[GB_MAX_NAME];
    while (next_token(cursor, type) && is_precision(type)) continue;
    while (next_token(cursor, name)) {
        if (ports->count == GB_MAX_PORTS || strlen(type) >= GB_MAX_PORT_NAME || strlen(name) >= GB_MAX_PORT_NAME)
            return gb_fail(GB_ERROR_SHADER, "a Shader takes %d inputs and outputs, with names of %d characters at most",
                           GB_MAX_PORTS, GB_MAX_PORT_NAME - 1);
        gb_port *port = &ports->items[ports->count++];
        memcpy(port->type, type, strlen(type) + 1);
        memcpy(port->name, name, strlen(name) + 1);
        port->location = location;
        if (!skip_to_next_name(cursor)) break;
    }
    return true;
}

static void blank(char *from, const char *to) {
    for (; from < to; from++)
        if (*from != '\n') *from = ' ';
}

bool gb_glsl_ports(const char *source, const char *keyword, gb_ports *ports, char *plain) {
    char token[GB_MAX_NAME];
    const char *statement = source;
    int depth = 0, location = -1;
    *ports = (gb_ports){0};
    for (const char *cursor = source; next_token(&cursor, token);) {
        depth += (strchr("({", token[0]) != NULL) - (strchr(")}", token[0]) != NULL);
        const char *next = skip_blanks(cursor);
        if (!strcmp(token, "location") && *next == '=') location = (int)GB_MIN(strtol(next + 1, NULL, 0), GB_MAX_PORTS);
        if (token[0] == '#') cursor += strcspn(cursor, "\n");
        bool declares_ports = !depth && !strcmp(token, keyword);
        if (declares_ports && plain) blank(plain + (statement - source), plain + (cursor - source));
        if (declares_ports && !add_ports(&cursor, location, ports)) return false;
        if (declares_ports || strchr(";}#", token[0])) statement = cursor, location = -1;
    }
    return true;
}
