#include "data/json.h"
#include "data/number.h"

#include <setjmp.h>

#include <cmocka.h>

static void loses_nothing(void **state) {
    (void)state;
    static const char *const texts[] = {
        "{\"b\":[],\"a\":{},\"b\":null}",
        "[7000000000000000003,1.10,-0,1e400,1E-2]",
        "\"te\\u0000al\"",
        "{\"\\u0000\":\"\\ud83d\"}",
        "\"한글 🌿\"",
    };
    Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_string_equal(json_text(&arena, json_parse(&arena, str_from(texts[i]), NULL)).data, texts[i]);
    arena_free(&arena);
}

static void tells_a_cut_text_from_a_broken_one(void **state) {
    (void)state;
    static const struct {
        const char *text;
        JsonStatus status;
        size_t offset;
    } texts[] = {
        {"{\"a\":[1,", JSON_CUT, 8},   {"{\"a\":tr", JSON_CUT, 7},   {"\"open", JSON_CUT, 5},
        {"[1,]", JSON_INVALID, 3},     {"[01]", JSON_INVALID, 2},    {"[NaN]", JSON_INVALID, 1},
        {"\"a\nb\"", JSON_INVALID, 2}, {"{} more", JSON_INVALID, 3}, {"\"\xff\"", JSON_INVALID, 1},
    };
    Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        JsonResult result;
        assert_null(json_parse(&arena, str_from(texts[i].text), &result));
        assert_int_equal(result.status, texts[i].status);
        assert_int_equal(result.offset, texts[i].offset);
    }
    arena_free(&arena);
}

static void finds_a_repeated_key_however_it_is_spelled(void **state) {
    (void)state;
    Arena arena = {0};
    JsonResult result;
    Buffer pointer = {0};
    const Value *value = json_parse(&arena, STR("[0,{\"a/b\":1,\"\\u0061/b\":2}]"), &result);
    assert_true(result.repeats_key);
    assert_non_null(value_find_repeated_key(value, &pointer));
    assert_string_equal(buffer_finish(&pointer, &arena).data, "/1/a~1b");
    arena_free(&arena);
}

// Small objects are searched, and large ones indexed.
static void finds_keys_in_an_object_of_any_size(void **state) {
    (void)state;
    Arena arena = {0};
    Buffer members = {0};
    for (int last = 0; last < 100; last++) {
        buffer_format(&members, "\"k%d\":%d,", last, last);
        JsonResult result;
        const Value *object = json_parse(&arena, str_format(&arena, "{%s\"k0\":-1}", members.data), &result);
        assert_true(result.repeats_key);
        assert_null(value_get(object, "k"));
        for (int key = 0; key <= last; key++)
            assert_true(value_as_integer(value_find(object, str_format(&arena, "k%d", key)), 0) ==
                        (key ? key : -1));
    }
    buffer_free(&members);
    arena_free(&arena);
}

static void does_exact_arithmetic(void **state) {
    (void)state;
    assert_int_equal(number_compare(STR("1.0"), STR("10e-1")), 0);
    assert_true(number_compare(STR("9007199254740993"), STR("9007199254740992")) > 0);
    assert_true(number_compare(STR("-1e400"), STR("-1e399")) < 0);
    assert_true(number_is_multiple(STR("19.99"), STR("0.01")));
    assert_false(number_is_multiple(STR("0.075"), STR("0.01")));
    assert_true(number_is_within(STR("1.01"), STR("1"), STR("0.01")));
    assert_false(number_is_within(STR("1.0100000000000000001"), STR("1"), STR("0.01")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loses_nothing),
        cmocka_unit_test(tells_a_cut_text_from_a_broken_one),
        cmocka_unit_test(finds_a_repeated_key_however_it_is_spelled),
        cmocka_unit_test(finds_keys_in_an_object_of_any_size),
        cmocka_unit_test(does_exact_arithmetic),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
