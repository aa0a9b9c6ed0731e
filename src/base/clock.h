// Time.
#pragma once

#include "base/str.h"

// From an arbitrary start; never goes back.
double clock_seconds(void);
// The present in UTC, in a strftime format.
Str clock_format(Arena *arena, const char *format);
#define CLOCK_ISO_8601 "%Y-%m-%dT%H:%M:%SZ"
