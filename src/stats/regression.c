#include "stats/regression.h"

#include "base/memory.h"
#include "stats/estimate.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

// Sizes of changes are counted in steps of 1/grid of the largest. Where no grid up to the finest holds
// them all they are rounded, and the test stays exact, as rounding takes no account of a change's sign.
enum { FINEST_GRID = 120 };
#define NO_CHANGE 1e-9
// Chances below this are dropped, which keeps the work linear in the number of cases.
#define NEGLIGIBLE 1e-24
#define SMALLEST_P 1e-15

// The chances of the whole numbers from `first`.
typedef struct Distribution {
    double *chances;
    size_t first, count;
} Distribution;

static bool grid_fits(const double *changes, size_t count, double step) {
    for (size_t index = 0; index < count; index++)
        if (fabs(changes[index] / step - round(changes[index] / step)) > 1e-6)
            return false;
    return true;
}

// The number of heads in `tosses`, by ratios outwards from the middle.
static Distribution binomial(Arena *arena, size_t tosses) {
    double *chances = ARENA_ARRAY(arena, double, tosses + 1);
    size_t middle = tosses / 2, heads = middle;
    double chance = 1, sum = 0;
    for (;; heads--) {
        chances[heads] = chances[tosses - heads] = chance;
        sum += heads * 2 == tosses ? chance : 2 * chance;
        if (!heads || chance < NEGLIGIBLE)
            break;
        chance *= (double)heads / (double)(tosses - heads + 1);
    }
    for (size_t index = heads; index <= tosses - heads; index++)
        chances[index] /= sum;
    return (Distribution){chances + heads, heads, tosses - 2 * heads + 1};
}

// `total`, plus `weight` for each of `heads`.
static Distribution add_tosses(Arena *arena, Distribution total, Distribution heads, size_t weight) {
    size_t count = total.count + (heads.count - 1) * weight;
    Distribution sum = {ARENA_ARRAY(arena, double, count), total.first + heads.first * weight, count};
    for (size_t toss = 0; toss < heads.count; toss++)
        for (size_t index = 0; index < total.count; index++)
            sum.chances[index + toss * weight] += total.chances[index] * heads.chances[toss];
    // The distribution is symmetric, so both tails go together.
    while (sum.count > 2 && sum.chances[0] < NEGLIGIBLE)
        sum = (Distribution){sum.chances + 1, sum.first + 1, sum.count - 2};
    return sum;
}

static double upper_tail(const size_t cases_by_weight[FINEST_GRID + 1], size_t observed) {
    // Each step reads the one before it, and nothing older.
    Arena arenas[2] = {0};
    size_t steps = 0;
    double certain = 1, tail = 0;
    Distribution total = {&certain, 0, 1};
    for (size_t weight = 1; weight <= FINEST_GRID; weight++) {
        if (!cases_by_weight[weight])
            continue;
        Arena *arena = &arenas[steps++ % 2];
        arena_reset(arena);
        total = add_tosses(arena, total, binomial(arena, cases_by_weight[weight]), weight);
    }
    for (size_t index = total.count; index > 0 && total.first + index - 1 >= observed; index--)
        tail += total.chances[index - 1];
    arena_free(&arenas[0]);
    arena_free(&arenas[1]);
    return tail;
}

double regression_p(const double *changes, size_t count) {
    double largest = 0;
    for (size_t index = 0; index < count; index++)
        largest = fmax(largest, fabs(changes[index]));
    if (largest < NO_CHANGE)
        return 1;
    unsigned grid = 1;
    while (grid < FINEST_GRID && !grid_fits(changes, count, largest / grid))
        grid++;

    size_t cases_by_weight[FINEST_GRID + 1] = {0}, observed = 0;
    for (size_t index = 0; index < count; index++) {
        if (fabs(changes[index]) < NO_CHANGE)
            continue;
        size_t weight = (size_t)fmax(1, round(fabs(changes[index]) / largest * grid));
        cases_by_weight[weight]++;
        observed += changes[index] > 0 ? weight : 0;
    }
    return fmin(1, fmax(SMALLEST_P, upper_tail(cases_by_weight, observed)));
}

static int compare_pointed(const void *left, const void *right) {
    double first = **(double *const *)left, second = **(double *const *)right;
    return (first > second) - (first < second);
}

void regression_adjust(double *p_values, size_t count) {
    double **order = memory_new(count, sizeof(double *)), level = 0;
    for (size_t index = 0; index < count; index++)
        order[index] = &p_values[index];
    qsort(order, count, sizeof(double *), compare_pointed);
    for (size_t rank = 0; rank < count; rank++) {
        level = fmax(level, fmin(1, *order[rank] * (double)(count - rank)));
        *order[rank] = level;
    }
    free(order);
}

// By the normal approximation to the test, where the drop comes from whole cases that now fail.
static bool is_caught(double drop, double noise, double cases, double threshold) {
    double needed =
        threshold * sqrt(cases * (noise + drop)) + Z_POWER * sqrt(cases * (noise + drop * (1 - drop)));
    return cases * drop - 0.5 >= needed;
}

double regression_detectable(const double *changes, size_t count, double alpha, double room) {
    // Noise moves cases both ways alike, and a real change one way, so the quieter way shows the noise.
    double squares[2] = {0};
    for (size_t index = 0; index < count; index++)
        squares[changes[index] > 0] += changes[index] * changes[index];
    double cases = (double)count, noise = 2 * fmin(squares[0], squares[1]) / cases;
    double threshold = normal_threshold(alpha), low = 0, high = room;
    if (!is_caught(room, noise, cases, threshold) || pow(0.5, cases * room) > alpha)
        return NAN;
    while (high - low > NO_CHANGE) {
        double middle = (low + high) / 2;
        if (is_caught(middle, noise, cases, threshold))
            high = middle;
        else
            low = middle;
    }
    return high;
}
