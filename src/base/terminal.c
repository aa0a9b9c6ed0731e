#include "base/terminal.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool terminal_is_interactive(FILE *stream) {
    const char *kind = getenv("TERM");
    return isatty(fileno(stream)) && !(kind && !strcmp(kind, "dumb"));
}

bool terminal_has_colour(FILE *stream) {
    const char *refusal = getenv("NO_COLOR");
    return !(refusal && refusal[0]) && terminal_is_interactive(stream);
}
