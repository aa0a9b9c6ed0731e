#include "base/random.h"
#include "data/csv.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

// Each cell in brackets and each row on a line, or where the fault is.
static Str rows_of(Arena *arena, Str text, char separator) {
    Source source = {"test.csv", text};
    Buffer rows = {0};
    Problem problem = {0};
    CsvRow row;
    CsvStatus status;
    for (size_t offset = 0;
         (status = csv_next_row(arena, &source, separator, &offset, &row, &problem)) == CSV_ROW;) {
        for (size_t index = 0; index < row.count; index++)
            buffer_format(&rows, "[%s]", row.cells[index].text.data);
        buffer_add_char(&rows, '\n');
    }
    if (status == CSV_BROKEN)
        buffer_format(&rows, "fault at %zu:%zu", problem.position.line, problem.position.column);
    return buffer_finish(&rows, arena);
}

static void test_reads_rows(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"a,b\r\nc,d\re,f\ng,", "[a][b]\n[c][d]\n[e][f]\n[g][]\n"},
        {"\n , \n,,\na\n\n", "[a]\n"},
        {" a , \" b \" ,\"\"", "[a][ b ][]\n"},
        {"\"a,\"\"b\"\"\r\nc\",d", "[a,\"b\"\nc][d]\n"},
        {"5\" nail,{\"a\":1}", "[5\" nail][{\"a\":1}]\n"},
        {"a\nb,\"open\nc,d\n", "[a]\nfault at 2:3"},
        {"\"Hi\" she said,1\nb,\"x\"\n", "fault at 1:1"},
        {"\"", "fault at 1:1"},
    };
    Arena arena = {0};
    for (size_t index = 0; index < COUNT_OF(rows); index++)
        assert_string_equal(rows_of(&arena, str_from(rows[index][0]), ',').data, rows[index][1]);
    assert_string_equal(rows_of(&arena, STR("\ta, b\t\t\"c\"\t"), '\t').data, "[][a, b][][c][]\n");
    arena_free(&arena);
}

static void test_any_quoted_cells_come_back(void **state) {
    (void)state;
    static const char characters[] = "x\",;\t \n";
    Random random = {1};
    for (int round = 0; round < 2000; round++) {
        Arena arena = {0};
        Buffer file = {0}, expected = {0};
        char separator = ",;\t"[round % 3];
        for (int cell = 0; cell < 6; cell++) {
            buffer_add_char(&file, '"');
            buffer_add_char(&expected, '[');
            for (uint64_t left = random_next(&random) % 6; left > 0; left--) {
                char character = characters[random_next(&random) % strlen(characters)];
                buffer_format(&file, "%c%s", character, character == '"' ? "\"" : "");
                buffer_add_char(&expected, character);
            }
            buffer_format(&file, "%s\"%c", cell % 3 ? "" : "x", cell % 3 == 2 ? '\n' : separator);
            buffer_format(&expected, "%s]%s", cell % 3 ? "" : "x", cell % 3 == 2 ? "\n" : "");
        }
        assert_string_equal(rows_of(&arena, buffer_finish(&file, &arena), separator).data,
                            buffer_finish(&expected, &arena).data);
        arena_free(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_reads_rows),
        cmocka_unit_test(test_any_quoted_cells_come_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
