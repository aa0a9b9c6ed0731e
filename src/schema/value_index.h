// Finds equal items in an array without comparing every pair.
#pragma once

#include "data/value.h"

typedef struct ValueIndex ValueIndex;

// NULL for an array so short that a scan is quicker.
const ValueIndex *value_index_new(Arena *arena, const Value *array);
// The position of the first item equal to `value`, or the array's length. `index` may be NULL.
size_t value_index_find(const ValueIndex *index, const Value *array, const Value *value);
