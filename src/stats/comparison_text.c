#include "stats/comparison_text.h"

#include "base/unicode.h"
#include "data/json.h"
#include "stats/record.h"
#include "stats/sentence.h"

enum { NAMES_SHOWN = 3, VALUE_BYTES = 120 };

static const char *spell(Arena *arena, const Value *value) {
    if (!value_present(value))
        return "unset";
    return unicode_excerpt(arena, value_is(value, VALUE_STRING) ? value->text : json_text(arena, value),
                           VALUE_BYTES)
        .data;
}

static bool differ(const Value *left, const Value *right) {
    if (!value_present(left) || !value_present(right))
        return value_present(left) != value_present(right);
    return !value_equal(left, right);
}

static void add_setup_changes(Arena *arena, StrList *sentences, const Value *old, const Value *new) {
    // A key that the old side lacks is one that its version of shapecheck did not store.
    for (size_t index = 0; value_is(old, VALUE_OBJECT) && index < old->count; index++) {
        const Member *member = &old->members[index];
        const Value *now = value_find(new, member->key);
        if (!now || !differ(member->value, now))
            continue;
        bool is_digest = str_is(member->key, "prompt") || str_is(member->key, "schema");
        str_list_add(arena, sentences,
                     is_digest ? str_format(arena, "The %s changed.", member->key.data)
                               : str_format(arena, "The %s setting changed from %s to %s.", member->key.data,
                                            spell(arena, member->value), spell(arena, now)));
    }
}

Value *comparison_changes(Arena *arena, const BoardCell *old, const BoardCell *new) {
    StrList sentences = {0};
    add_setup_changes(arena, &sentences, old->setup, new->setup);
    const StrList *before = &old->served_models, *after = &new->served_models;
    if (before->count && after->count && differ(array_of_texts(arena, before), array_of_texts(arena, after)))
        str_list_add(arena, &sentences,
                     str_format(arena, "The model that the provider reported changed from %s to %s.",
                                sentence_list(arena, before, NAMES_SHOWN).data,
                                sentence_list(arena, after, NAMES_SHOWN).data));
    return array_of_texts(arena, &sentences);
}

typedef struct Findings {
    StrList regressions, watched;
    double detectable; // the largest among the tests
    size_t blind;      // tests that could not likely catch any drop
} Findings;

static void survey_cell(Arena *arena, const Value *cell, Findings *findings) {
    const Value *rates = value_get(cell, "metrics");
    for (size_t index = 0; index < value_count(rates); index++) {
        const Member *rate = &rates->members[index];
        if (!value_is_true(value_get(rate->value, "tested")))
            continue;
        if (!str_list_has(&findings->watched, rate->key))
            str_list_add(arena, &findings->watched, rate->key);
        findings->detectable = fmax(findings->detectable, figure_of(rate->value, "detectable"));
        findings->blind += isnan(figure_of(rate->value, "detectable"));
        if (value_is_true(value_get(rate->value, "regressed")))
            str_list_add(arena, &findings->regressions,
                         str_format(arena, "%s went from %s to %s in %s", rate->key.data,
                                    format_percent(arena, figure_of(rate->value, "old")).data,
                                    format_percent(arena, figure_of(rate->value, "new")).data,
                                    format_cell_name(arena, cell).data));
    }
}

static void add_unpaired(Arena *arena, const Value *comparison, Buffer *text) {
    static const char *const kinds[][2] = {
        {"new_cells", "new cell"},         {"removed_cells", "removed cell"}, {"new_cases", "new case"},
        {"removed_cases", "removed case"}, {"edited_cases", "edited case"},
    };
    StrList parts = {0};
    for (size_t index = 0; index < COUNT_OF(kinds); index++) {
        size_t count = value_count(value_get(comparison, kinds[index][0]));
        if (count)
            str_list_add(arena, &parts, format_plural(arena, count, kinds[index][1]));
    }
    if (parts.count)
        sentence_add(text, "Left unpaired: %s.", sentence_list(arena, &parts, parts.count).data);
}

static void add_no_regression(Arena *arena, const Findings *findings, size_t tests, Buffer *text) {
    sentence_add(text, "No regression in %s against the baseline.",
                 sentence_list(arena, &findings->watched, findings->watched.count).data);
    if (findings->blind < tests)
        sentence_add(text, "The smallest drop that this suite would likely catch is about %s.",
                     sentence_points(arena, findings->detectable).data);
    if (findings->blind == tests)
        sentence_add(text, "There are too few cases to catch a drop of any size reliably.");
    else if (findings->blind)
        sentence_add(text, "In %zu of its %zu tests, the rate has too little room left to show a drop.",
                     findings->blind, tests);
}

Str comparison_text(Arena *arena, const Value *comparison) {
    Findings findings = {0};
    const Value *cells = value_get(comparison, "cells");
    for (size_t index = 0; index < value_count(cells); index++)
        survey_cell(arena, value_at(cells, index), &findings);
    Buffer text = {0};
    if (!count_of(comparison, "tests"))
        sentence_add(&text, "Nothing could be tested: no case has a rate of regress_on in both runs.");
    else if (findings.regressions.count)
        sentence_add(&text, "A regression against the baseline: %s.",
                     sentence_list(arena, &findings.regressions, NAMES_SHOWN).data);
    else
        add_no_regression(arena, &findings, count_of(comparison, "tests"), &text);
    add_unpaired(arena, comparison, &text);
    return buffer_finish(&text, arena);
}
