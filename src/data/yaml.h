// YAML 1.2 with the core schema, anchors and merge keys, as a value with positions.
#pragma once

#include "data/value.h"

// One document; an empty file is null. A key is always text, as it was written. Returns NULL on failure.
const Value *yaml_load(Arena *arena, const Source *source, Problem *problem);

// The same, but each item of a top-level list is handed to `take` and not kept, so `take` may reset the
// arena; that list comes back empty. When `take` returns false, it has set the problem.
const Value *yaml_load_items(Arena *arena, const Source *source,
                             bool (*take)(void *context, const Value *item), void *context, Problem *problem);

// A number as its file has it (`00420`, `0x1F`), which need not be its JSON spelling.
Str yaml_number_as_written(const Value *number);
