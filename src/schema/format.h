// The values of `format` that are asserted.
#pragma once

#include "base/str.h"

typedef struct Format {
    const char *name, *example;
    bool (*accepts)(Str text);
} Format;

// NULL for a format that is only an annotation.
const Format *format_find(Str name);
