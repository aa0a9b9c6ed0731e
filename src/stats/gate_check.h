// Holding a run's cells against its gates.
#pragma once

#include "stats/scoreboard.h"

// `gates` of run.json gives `gates` of the summary. With `is_shard`, all are left to the merge.
Value *gates_check(Arena *arena, const Scoreboard *board, const Value *gates, bool is_shard);
