// The expected values come from the formulas of docs/statistics.md, worked with Python's `statistics`
// and `math.comb`.
#include "base/memory.h"
#include "stats/estimate.h"
#include "stats/regression.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define assert_near(got, expected) assert_true(fabs((got) - (expected)) < 1e-9)

// Sets `count` figures, and returns the place after them.
static double *fill(double *figures, size_t count, double figure) {
    for (size_t index = 0; index < count; index++)
        figures[index] = figure;
    return figures + count;
}

static void single_tries_get_the_agresti_coull_interval(void **state) {
    (void)state;
    double scores[32];
    fill(fill(fill(scores, 27, 1), 3, 0), 2, NAN);
    Rate rate = estimate_rate(scores, COUNT_OF(scores));
    assert_int_equal(rate.cases, 30);
    assert_near(rate.value, 0.9);
    assert_near(rate.low, 0.7358281750847897);
    assert_near(rate.high, 0.9733611103760351);

    rate = estimate_rate(scores, 10);
    assert_near(rate.low, 0.6791126942494542);
    assert_near(rate.high, 1);
    assert_true(isnan(estimate_rate(scores + 30, 2).value));
}

static void repeats_count_by_how_much_the_cases_differ(void **state) {
    (void)state;
    Rate rate = estimate_rate((double[]){1, 0.8, 0.6, 1, 0.4, 1}, 6);
    assert_near(rate.low, 0.4604548654419284);
    assert_near(rate.high, 0.9587783957693644);
    assert_near(estimate_rate((double[]){0.5, 0.5, 0.5, 0.5}, 4).low, 0.21521606221387762);
}

static void a_difference_is_paired_and_padded(void **state) {
    (void)state;
    double left[23], right[23];
    fill(fill(fill(fill(left, 6, 1), 1, 0), 14, 1), 2, NAN);
    fill(fill(fill(fill(fill(right, 6, 0), 14, 1), 1, NAN), 1, 1), 1, NAN);
    Difference difference = estimate_difference(left, right, COUNT_OF(left));
    assert_int_equal(difference.cases, 20);
    assert_int_equal(difference.lost, 2);
    assert_near(difference.value, 0.25);
    assert_near(difference.low, -0.028432033791245676);
    assert_near(difference.high, 0.4829774883367002);
    assert_near(difference.z, 1.742033892013831);
    assert_near(estimate_cases_needed(&difference), 47.025322737398845);

    difference = estimate_difference(left, left, 20);
    assert_true(difference.low < 0 && difference.high > 0);
    assert_true(isnan(estimate_cases_needed(&difference)));
}

static void percentiles_take_the_nearest_rank(void **state) {
    (void)state;
    double figures[] = {50, 15, 40, 20, 35};
    sort_figures(figures, COUNT_OF(figures));
    assert_near(percentile(figures, 5, 0), 15);
    assert_near(percentile(figures, 5, 40), 20);
    assert_near(percentile(figures, 5, 50), 35);
    assert_near(percentile(figures, 5, 95), 50);
    assert_true(isnan(percentile(figures, 0, 50)));
    assert_near(normal_threshold(0.01), 2.3263478740408408);
}

static void whole_cases_get_mcnemars_exact_test(void **state) {
    (void)state;
    static double changes[2000];
    fill(fill(fill(changes, 10, 1), 2, -1), 88, 0);
    assert_near(regression_p(changes, 100), 0.019287109375);
    assert_near(regression_p(changes, 7), 1.0 / 128);
    assert_near(regression_p(changes + 10, 90), 1);
    assert_near(regression_p(changes + 12, 88), 1);
    fill(fill(changes, 1060, 1), 940, -1);
    assert_near(regression_p(changes, 2000), 0.003888559450989357);
}

static double p_by_trying_every_sign(const double *changes, size_t count) {
    double observed = 0, as_bad = 0;
    for (size_t index = 0; index < count; index++)
        observed += changes[index];
    for (size_t signs = 0; signs < 1UL << count; signs++) {
        double total = 0;
        for (size_t index = 0; index < count; index++)
            total += (signs >> index) & 1U ? changes[index] : -changes[index];
        as_bad += total >= observed - 1e-9;
    }
    return as_bad / (double)(1UL << count);
}

static void parts_of_cases_get_the_sign_flip_test(void **state) {
    (void)state;
    static const double changes[][12] = {
        {0.2, 0.4, -0.2, 1, 0.6, 0.2, 0, -0.8, 0.4, 0.4, 0.2, 0.6},
        {1.0 / 3, 0.5, -0.25, 2.0 / 3, 1, 0.75, -1.0 / 3, 0.5, 0.25, 0.2, 0.1, -0.6},
        {-0.5, -0.5, -1, 0.5, -0.5},
    };
    for (size_t index = 0; index < COUNT_OF(changes); index++)
        assert_near(regression_p(changes[index], 12), p_by_trying_every_sign(changes[index], 12));
}

static void holm_steps_down_and_never_back(void **state) {
    (void)state;
    double p_values[] = {0.04, 0.001, 0.03, 0.6, 0.9};
    static const double adjusted[] = {0.12, 0.005, 0.12, 1, 1};
    regression_adjust(p_values, COUNT_OF(p_values));
    for (size_t index = 0; index < COUNT_OF(p_values); index++)
        assert_near(p_values[index], adjusted[index]);
}

static void a_detectable_drop_needs_cases_and_room(void **state) {
    (void)state;
    double changes[200] = {0};
    assert_true(isnan(regression_detectable(changes, 6, 0.01, 1)));
    assert_true(isnan(regression_detectable(changes, 200, 0.01, 0.03)));
    // With no noise seven cases must fall, which they do four times in five when 9.1 do on average.
    double quiet = regression_detectable(changes, 200, 0.01, 1);
    assert_true(quiet * 200 >= 9 && quiet * 200 <= 11.5);
    assert_true(regression_detectable(changes, 200, 0.001, 1) > quiet);
    fill(fill(changes, 10, 1), 10, -1);
    assert_true(regression_detectable(changes, 200, 0.01, 1) > quiet);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(single_tries_get_the_agresti_coull_interval),
        cmocka_unit_test(repeats_count_by_how_much_the_cases_differ),
        cmocka_unit_test(a_difference_is_paired_and_padded),
        cmocka_unit_test(percentiles_take_the_nearest_rank),
        cmocka_unit_test(whole_cases_get_mcnemars_exact_test),
        cmocka_unit_test(parts_of_cases_get_the_sign_flip_test),
        cmocka_unit_test(holm_steps_down_and_never_back),
        cmocka_unit_test(a_detectable_drop_needs_cases_and_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
