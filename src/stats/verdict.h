// The summary's verdicts: shapes for each target and mode, the best cell of each target, then targets.
#pragma once

#include "stats/metric.h"

// Sets `verdicts`, `best` and `targets`.
void verdicts_add(Arena *arena, Value *summary, const Scoreboard *board, const Metric *rank_by);
