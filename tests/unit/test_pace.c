#include "base/limits.h"
#include "net/pace.h"

#include <math.h>
#include <setjmp.h>

#include <cmocka.h>

static void spaces_requests_and_waits_for_room(void **state) {
    (void)state;
    Pace pace = pace_new(2, 30);
    pace_started(&pace, 100);
    assert_true(pace_next_start(&pace) == 102);
    pace_started(&pace, 102);
    assert_true(isinf(pace_next_start(&pace)));
    pace_ended(&pace, true);
    assert_true(pace_next_start(&pace) == 104);
}

static void halves_once_for_requests_that_met_a_limit_together_and_recovers(void **state) {
    (void)state;
    Pace pace = pace_new(8, 0);
    for (int i = 0; i < 8; i++)
        pace_started(&pace, 10);
    for (int i = 0; i < 8; i++) {
        pace_ended(&pace, false);
        pace_slow_down(&pace, 10, 11, 13);
    }
    assert_int_equal(pace.window, 4);
    assert_true(pace_next_start(&pace) == 13);
    for (int i = 0; i < 6; i++) {
        pace_started(&pace, 13);
        pace_ended(&pace, true);
    }
    assert_int_equal(pace.window, 8);
}

static void backs_off_with_jitter_unless_the_server_names_a_delay(void **state) {
    (void)state;
    Pace pace = pace_new(1, 0);
    static const double longest[] = {0.5, 1, 2, 4, 8, 16, 30, 30};
    for (size_t i = 0; i < COUNT_OF(longest); i++) {
        double delay = pace_delay(&pace, (int)i + 1, NAN);
        assert_true(delay > longest[i] * 0.75 && delay <= longest[i]);
    }
    double first = pace_delay(&pace, 1, NAN);
    assert_true(pace_delay(&pace, 1, NAN) != first);
    assert_true(pace_delay(&pace, 5, 1.5) == 1.5);
    assert_true(pace_delay(&pace, 1, 1e9) == LIMIT_RETRY_DELAY_SECONDS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spaces_requests_and_waits_for_room),
        cmocka_unit_test(halves_once_for_requests_that_met_a_limit_together_and_recovers),
        cmocka_unit_test(backs_off_with_jitter_unless_the_server_names_a_delay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
