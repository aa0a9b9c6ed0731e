#include "base/clock.h"

#include <time.h>

double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

Str clock_format(Arena *arena, const char *format) {
    time_t now = time(NULL);
    struct tm parts;
    char text[64];
    return str_copy(arena, (Str){text, strftime(text, sizeof text, format, gmtime_r(&now, &parts))});
}
