#pragma once
typedef struct {
    const char *path, *text;
} gb_embedded_file;
