// What users' GLSL declares, read from its text with no driver.
#pragma once

#include <stdbool.h>

enum { GB_MAX_NAME = 128 };

typedef struct {
    char type[GB_MAX_NAME], name[GB_MAX_NAME];
    const char *cursor; // start with the source here; it may be NULL
    bool in_declaration;
} gb_glsl_scan;

// Moves to the next uniform that the source declares. The driver cannot tell us: it drops the unused ones.
bool gb_glsl_next_uniform(gb_glsl_scan *scan);
// Whether the source has this identifier outside comments. It may be NULL.
bool gb_glsl_mentions(const char *source, const char *word);

enum { GB_MAX_PORTS = 16, GB_MAX_PORT_NAME = 64 };

// A stage's global `in` or `out` variable.
typedef struct {
    char type[GB_MAX_PORT_NAME], name[GB_MAX_PORT_NAME];
    int location; // -1 if it has none
} gb_port;

typedef struct {
    gb_port items[GB_MAX_PORTS];
    int count;
} gb_ports;

// Lists the variables that `keyword` declares. In `plain`, a copy of the source or NULL, it blanks their qualifiers.
bool gb_glsl_ports(const char *source, const char *keyword, gb_ports *ports, char *plain);
