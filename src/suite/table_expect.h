// The `expect` columns of a table, put together into one value and typed by the schema.
#pragma once

#include "suite/table_header.h"

typedef struct TableExpect TableExpect;

// Lives in the loading's scratch arena. Returns NULL on failure.
TableExpect *table_expect_new(Loading *loading, const TableHeader *header);
// `*expect` is made in the arena, or NULL when the row expects nothing.
bool table_expect_read(TableExpect *columns, Arena *arena, const CsvRow *row, const SuiteSchema *schema,
                       const Value **expect);

// The JSON that a cell holds, with the cell's place on every value. Returns NULL on failure.
const Value *table_cell_json(Arena *arena, CsvCell cell, Problem *problem);
// The cell as a number or a boolean if it spells one (spreadsheets write TRUE), else as text.
const Value *table_cell_scalar(Arena *arena, CsvCell cell);
const Value *table_cell_text(Arena *arena, CsvCell cell);
