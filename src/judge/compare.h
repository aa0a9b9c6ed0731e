// Comparing an answer with what was expected, leaf by leaf.
#pragma once

#include "schema/schema.h"

typedef struct CompareRules CompareRules;

// Reads a suite's `compare` map, which may be NULL. Returns NULL on failure.
const CompareRules *compare_rules_read(Arena *arena, const Value *map, Problem *problem);

// The path of each leaf that scoring `expect` counts, in order, with array indexes folded to `*`.
const Value *compare_expected_paths(Arena *arena, const CompareRules *rules, const Value *expect);
