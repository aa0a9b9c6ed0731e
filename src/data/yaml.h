// YAML 1.2 with the core schema, anchors and merge keys, as a value with positions.
#pragma once

#include "data/value.h"

// One document. Returns NULL on failure.
const Value *yaml_load(Arena *arena, const Source *source, Problem *problem);
