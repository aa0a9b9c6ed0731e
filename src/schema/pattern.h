// Regular expressions with ECMA-262 meaning, on PCRE2, under a budget.
#pragma once

#include "base/problem.h"

typedef struct Pattern Pattern;

typedef enum PatternResult { PATTERN_MATCH, PATTERN_NO_MATCH, PATTERN_UNDECIDED } PatternResult;

// Lives in the arena. Returns NULL on failure.
const Pattern *pattern_compile(Arena *arena, Str source, Span where, Problem *problem);
PatternResult pattern_test(const Pattern *pattern, Str subject);
// For many matches under one budget: each adds to `*steps` for its subject's length, and takes what it uses.
PatternResult pattern_test_within(const Pattern *pattern, Str subject, size_t *steps);
// On a match, adds the whole match and then each group, as slices of `subject`; STR_NONE for an unset one.
PatternResult pattern_capture(const Pattern *pattern, Str subject, Arena *arena, StrList *groups);
