// Holding the tool calls that were made against `expect_calls`.
#pragma once

#include "judge/judge.h"

// Why the calls are not those expected, in a line; STR_NONE when they are.
Str calls_fault(Arena *arena, const Question *question);
