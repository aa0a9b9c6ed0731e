// summary.json: every count, rate, verdict and gate of a run, as docs/summary.md gives it.
#pragma once

#include "stats/tally.h"

enum { SUMMARY_FORMAT = 1 };

typedef struct SummaryInput {
    const Value *manifest;
    const Scoreboard *board;
    SampleReader reader;
    const Scoreboard *baseline; // NULL when there is none; the summary keeps nothing of it
    const char *baseline_fault; // why there is none, when there should be
} SummaryInput;

// The result shares values with the manifest.
Value *summary_count(Arena *arena, const SummaryInput *input);
