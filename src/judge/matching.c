#include "judge/matching.h"

#include "base/memory.h"

#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>

// Beyond this many pairs, each worth is worked out again when it is needed.
enum { MOST_PAIRS_REMEMBERED = 1 << 24 };

typedef struct Column {
    long long potential, slack;
    size_t row;      // that holds it, or UNMATCHED
    size_t previous; // on the path being searched
    bool visited;
} Column;

typedef struct Matching {
    size_t real_columns, column_count; // padded with worthless columns up to the number of rows
    Column *columns;                   // and one more, where each search starts
    long long *row_potentials;
    size_t *remembered; // each worth plus 1
    MatchWorth worth;
    void *context;
} Matching;

static long long pair_cost(Matching *matching, size_t row, size_t column) {
    if (column >= matching->real_columns)
        return 0;
    if (!matching->remembered)
        return -(long long)matching->worth(matching->context, row, column);
    size_t *known = &matching->remembered[row * matching->real_columns + column];
    if (!*known)
        *known = matching->worth(matching->context, row, column) + 1;
    return 1 - (long long)*known;
}

static size_t nearest_column(Matching *matching, size_t from) {
    Column *columns = matching->columns;
    size_t row = columns[from].row, nearest = UNMATCHED;
    for (size_t index = 0; index < matching->column_count; index++) {
        Column *column = &columns[index];
        if (column->visited)
            continue;
        long long slack = pair_cost(matching, row, index) - matching->row_potentials[row] - column->potential;
        if (slack < column->slack) {
            column->slack = slack;
            column->previous = from;
        }
        // Among equals a free column ends the search, which keeps lists of like items fast.
        if (nearest == UNMATCHED || column->slack < columns[nearest].slack ||
            (column->slack == columns[nearest].slack && column->row == UNMATCHED &&
             columns[nearest].row != UNMATCHED))
            nearest = index;
    }
    return nearest;
}

static void shift_potentials(Matching *matching, long long amount) {
    for (size_t index = 0; index <= matching->column_count; index++) {
        Column *column = &matching->columns[index];
        if (column->visited) {
            matching->row_potentials[column->row] += amount;
            column->potential -= amount;
        } else {
            column->slack -= amount;
        }
    }
}

static void place_row(Matching *matching, size_t row) {
    Column *columns = matching->columns;
    size_t start = matching->column_count, current = start;
    for (size_t index = 0; index <= start; index++) {
        columns[index].slack = LLONG_MAX / 2;
        columns[index].visited = false;
    }
    columns[start].row = row;
    while (columns[current].row != UNMATCHED) {
        columns[current].visited = true;
        current = nearest_column(matching, current);
        shift_potentials(matching, columns[current].slack);
    }
    for (; current != start; current = columns[current].previous)
        columns[current].row = columns[columns[current].previous].row;
}

size_t *matching_best(size_t rows, size_t columns, MatchWorth worth, void *context) {
    size_t count = columns > rows ? columns : rows;
    Matching matching = {
        .real_columns = columns,
        .column_count = count,
        .columns = memory_new(count + 1, sizeof(Column)),
        .row_potentials = memory_new(rows + 1, sizeof(long long)),
        .remembered =
            rows * columns <= MOST_PAIRS_REMEMBERED ? memory_new(rows * columns + 1, sizeof(size_t)) : NULL,
        .worth = worth,
        .context = context,
    };
    for (size_t index = 0; index < count; index++)
        matching.columns[index].row = UNMATCHED;
    for (size_t row = 0; row < rows; row++)
        place_row(&matching, row);

    size_t *partners = memory_new(rows + 1, sizeof(size_t));
    for (size_t index = 0; index < count; index++)
        if (matching.columns[index].row != UNMATCHED)
            partners[matching.columns[index].row] = index < columns ? index : UNMATCHED;
    free(matching.columns);
    free(matching.row_potentials);
    free(matching.remembered);
    return partners;
}
