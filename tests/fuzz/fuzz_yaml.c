// Any text as YAML. It is refused with a message, or gives a value that is good JSON.
#include "target.h"

#include "base/unicode.h"
#include "data/json.h"
#include "data/yaml.h"

// Aliases can make a small text stand for a large value, which would only slow the search down.
enum { MOST_VALUES = 2000 };

static void check_spans(const Value *value, size_t text_length, size_t *seen) {
    MUST((size_t)value->span.offset + value->span.length <= text_length);
    ++*seen;
    for (size_t i = 0; i < value_count(value) && *seen < MOST_VALUES; i++)
        check_spans(value->kind == VALUE_ARRAY ? value->items[i] : value->members[i].value, text_length,
                    seen);
}

void fuzz_input(Arena *arena, Str input) {
    // Reading a file refuses other bytes first.
    if (unicode_find_invalid(input) != STR_NOT_FOUND)
        return;
    Source source = {"input.yaml", str_copy(arena, input)};
    Problem problem = {0};
    const Value *value = yaml_load(arena, &source, &problem);
    MUST((value == NULL) == (problem.message[0] != '\0'));
    if (!value)
        return;
    size_t seen = 0;
    check_spans(value, input.length, &seen);
    if (seen >= MOST_VALUES)
        return;
    JsonResult result;
    const Value *again = json_parse(arena, json_text(arena, value), &result);
    MUST(again && !result.repeats_key && value_equal(again, value));
}
