#include "scene/uniform.h"

#include "base/error.h"
#include "base/memory.h"

#include <ctype.h>
#include <string.h>

static bool settle(gb_object *object) {
    const gb_uniform *uniform = (gb_uniform *)object;
    return (uniform->name && (uniform->value || uniform->texture)) ||
           gb_fail(GB_ERROR_VALUE, "a uniform needs a name and a value");
}

static const gb_field fields[] = {
    {GB_FIELD(gb_uniform, name, TEXT)},
    {GB_FIELD(gb_uniform, value, ARRAY), .optional = true, .keeps = 1U << GB_UINT8 | 1U << GB_INT32,
     .allows_nan = true},
    {GB_FIELD(gb_uniform, texture, OBJECT), GB_CHOICES("texture"), .optional = true},
};

const gb_class gb_uniform_class = {"uniform", sizeof(gb_uniform), GB_FIELDS(fields), .settle = settle};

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

const gb_uniform *gb_find_uniform(const gb_list *uniforms, const char *name) {
    for (size_t i = 0; i < uniforms->count; i++) {
        const gb_uniform *uniform = (gb_uniform *)uniforms->items[i];
        if (uniform->name && !strcmp(gb_chars(uniform->name), name)) return uniform;
    }
    return NULL;
}

static bool declares(const char *source, const char *name) {
    for (gb_glsl_scan scan = {.cursor = source}; gb_glsl_next_uniform(&scan);)
        if (!strcmp(scan.name, name)) return true;
    return false;
}

const char *gb_stray_uniform(const gb_list *uniforms, gb_block *const *sources, size_t source_count) {
    for (size_t i = 0; i < uniforms->count; i++) {
        const char *name = gb_chars(((gb_uniform *)uniforms->items[i])->name);
        bool declared = !name;
        for (size_t k = 0; k < source_count && !declared; k++) declared = declares(gb_chars(sources[k]), name);
        if (!declared) return name;
    }
    return NULL;
}

bool gb_fail_stray_uniform(const char *name) {
    return gb_fail(GB_ERROR_VALUE,
                   "uniforms has '%s', which the GLSL does not declare; add a line such as "
                   "\"uniform float %s;\" or remove the entry",
                   name, name);
}
