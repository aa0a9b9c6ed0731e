// What the terminal and summary.md both say, as plain text: the table's columns, and the sentences.
#pragma once

#include "report/format.h"

typedef struct TableColumn {
    const char *heading, *metric;
    Str (*spell)(Arena *arena, const Value *metric);
} TableColumn;

enum { MOST_TABLE_COLUMNS = 12 };

// The columns that say something about this run, the most telling first. Returns how many.
size_t outline_columns(const Value *manifest, const Value *summary, TableColumn columns[MOST_TABLE_COLUMNS]);
Str outline_figure(Arena *arena, const TableColumn *column, const Value *cell);

// Of a cell or the whole summary, in the outcomes' order from the mildest: "3 wrong", "1 malformed".
StrList outline_failures(Arena *arena, const Value *record);
// "120 samples in 4 cells: 110 pass, 7 wrong, 3 error".
Str outline_totals(Arena *arena, const Value *summary);
// The status in words: "failed: 1 of 3 gates, and a regression".
Str outline_status(Arena *arena, const Value *summary);
// The verdicts, then each target's best cell where it has several modes, then the targets compared.
StrList outline_verdicts(Arena *arena, const Value *summary);
// Cells in which a mode's promise, the order of keys or the token cap needs a look.
StrList outline_notes(Arena *arena, const Value *summary);
// What changed against the baseline, regressions first; with `regressions_only`, no more than those.
StrList outline_changes(Arena *arena, const Value *comparison, bool regressions_only);

Str join_texts(Arena *arena, const StrList *texts, const char *joint);
