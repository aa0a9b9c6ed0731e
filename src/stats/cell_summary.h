// One entry of the summary's `cells`.
#pragma once

#include "stats/metric.h"
#include "stats/tally.h"

Value *cell_summary(Arena *arena, const Scoreboard *board, size_t cell, const Metric *rank_by,
                    const SampleReader *reader);
// Sets `planned`, `samples` and `outcomes`.
void set_sample_counts(Arena *arena, Value *record, const SampleCounts *counts);
