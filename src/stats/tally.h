// Why a cell's samples failed: causes, fields and schema errors, each with one sample that shows it.
#pragma once

#include "stats/scoreboard.h"

// Gives a sample's line, made in the arena, or NULL. It is asked only for samples that did not pass.
typedef struct SampleReader {
    const Value *(*read)(void *context, size_t cell, size_t test_case, size_t repeat, Arena *arena);
    void *context;
} SampleReader;

// Lists as the summary holds them, and how many rows the last two leave out.
typedef struct Tallies {
    Value *causes, *fields, *schema_errors;
    size_t fields_left_out, schema_errors_left_out;
} Tallies;

Tallies tally_cell(Arena *arena, const Scoreboard *board, size_t cell, const SampleReader *reader);
// The causes of a whole run, from the summary's `cells`.
Value *tally_run_causes(Arena *arena, const Value *cells);
