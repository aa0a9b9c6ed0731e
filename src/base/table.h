// A hash table from strings to pointers, in an arena. A zeroed Table is empty. Keys are not copied.
#pragma once

#include "base/str.h"

#include <stdint.h>

typedef struct Table {
    struct TableSlot *slots;
    size_t count, capacity;
} Table;

// NULL when the key is absent.
void *table_get(const Table *table, Str key);
void table_put(Arena *arena, Table *table, Str key, void *item);

// The same table, holding array indexes.
bool table_get_index(const Table *table, Str key, size_t *index);
void table_put_index(Arena *arena, Table *table, Str key, size_t index);

uint64_t table_hash(Str key);
