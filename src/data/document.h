// A user's JSON or YAML file as a value, with positions.
#pragma once

#include "data/value.h"

// A `.json` file and standard input ("-") are JSON; any other is YAML. `encoding` and `wanted_at` are
// as for source_read. Returns NULL on failure.
const Value *document_load(Arena *arena, const char *path, const char *encoding, Span wanted_at,
                           Problem *problem);
