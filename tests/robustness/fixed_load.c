// Preloaded, it makes /proc/loadavg read as the file that LOAD_FILE names, whatever the machine is doing.
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

int open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int mode = flags & O_CREAT ? va_arg(rest, int) : 0;
    va_end(rest);
    const char *stand_in = getenv("LOAD_FILE");
    return openat(AT_FDCWD, stand_in && !strcmp(path, "/proc/loadavg") ? stand_in : path, flags, mode);
}
