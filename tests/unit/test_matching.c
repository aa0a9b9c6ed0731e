#include "base/random.h"
#include "judge/matching.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { MOST = 6 };

typedef struct Grid {
    size_t rows, columns, worth[MOST][MOST];
} Grid;

static size_t grid_worth(void *context, size_t row, size_t column) {
    return ((Grid *)context)->worth[row][column];
}

static size_t best_by_trying_all(const Grid *grid, size_t row, unsigned taken) {
    if (row == grid->rows)
        return 0;
    size_t best = best_by_trying_all(grid, row + 1, taken);
    for (size_t column = 0; column < grid->columns; column++) {
        if (taken >> column & 1)
            continue;
        size_t total = grid->worth[row][column] + best_by_trying_all(grid, row + 1, taken | 1U << column);
        best = total > best ? total : best;
    }
    return best;
}

static void is_as_good_as_trying_every_pairing(void **state) {
    (void)state;
    Random random = {7};
    for (int trial = 0; trial < 3000; trial++) {
        Grid grid = {.rows = random_next(&random) % (MOST + 1)};
        grid.columns = random_next(&random) % (MOST + 1);
        for (size_t row = 0; row < grid.rows; row++)
            for (size_t column = 0; column < grid.columns; column++)
                grid.worth[row][column] = random_next(&random) % (2 + (size_t)trial % 7);
        size_t *partners = matching_best(grid.rows, grid.columns, grid_worth, &grid);
        size_t total = 0, pairs = 0;
        unsigned taken = 0;
        for (size_t row = 0; row < grid.rows; row++) {
            if (partners[row] == UNMATCHED)
                continue;
            assert_false(taken >> partners[row] & 1);
            taken |= 1U << partners[row];
            total += grid.worth[row][partners[row]];
            pairs++;
        }
        free(partners);
        assert_int_equal(pairs, grid.rows < grid.columns ? grid.rows : grid.columns);
        assert_int_equal(total, best_by_trying_all(&grid, 0, 0));
    }
}

enum { LONG_LIST = 2100 };

static size_t mirrored(void *context, size_t row, size_t column) {
    ++*(size_t *)context;
    return row + column == LONG_LIST - 1;
}

static void weighs_each_pair_of_a_long_shuffled_list_once(void **state) {
    (void)state;
    size_t weighings = 0, *partners = matching_best(LONG_LIST, LONG_LIST, mirrored, &weighings);
    for (size_t row = 0; row < LONG_LIST; row++)
        assert_int_equal(partners[row], LONG_LIST - 1 - row);
    free(partners);
    assert_int_equal(weighings, LONG_LIST * LONG_LIST);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(is_as_good_as_trying_every_pairing),
        cmocka_unit_test(weighs_each_pair_of_a_long_shuffled_list_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
