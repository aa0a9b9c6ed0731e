// Two runs, paired case by case: the summary's `comparison`.
#pragma once

#include "stats/scoreboard.h"

// Tests the rates in the `regress_on` of `new`. The result keeps nothing of `old`.
Value *comparison_of(Arena *arena, const Scoreboard *old, const Scoreboard *new);
