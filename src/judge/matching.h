// The best one-to-one pairing of two lists (the assignment problem, by the Hungarian method).
#pragma once

#include <stddef.h>

#define UNMATCHED ((size_t)-1)

typedef size_t (*MatchWorth)(void *context, size_t row, size_t column);

// Gives each row its column, so that the pairs are worth the most in all. Rows stay UNMATCHED only when
// there are fewer columns. The caller frees the result.
size_t *matching_best(size_t rows, size_t columns, MatchWorth worth, void *context);
