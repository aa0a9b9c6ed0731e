// What a stream can show.
#pragma once

#include <stdbool.h>
#include <stdio.h>

// A terminal that understands cursor movement.
bool terminal_is_interactive(FILE *stream);
// That, and NO_COLOR is not set.
bool terminal_has_colour(FILE *stream);
