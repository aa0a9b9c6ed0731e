#include "stats/cell_summary.h"

#include "stats/estimate.h"
#include "stats/record.h"
#include "stats/tokens.h"

void set_sample_counts(Arena *arena, Value *record, const SampleCounts *counts) {
    Value *outcomes = value_object(arena);
    for (int outcome = OUTCOME_PASS; outcome >= 0; outcome--)
        set_count(arena, outcomes, outcome_names[outcome], counts->outcomes[outcome]);
    set_count(arena, record, "planned", counts->planned);
    set_count(arena, record, "samples", counts->samples);
    value_set(arena, record, "outcomes", outcomes);
}

// A case takes the highest state among its repeats.
typedef enum CaseState { CASE_MISSING, CASE_PASSED, CASE_ERRORED, CASE_FAILED } CaseState;

static CaseState state_of(const Score *score) {
    if (!score->present)
        return CASE_MISSING;
    if (score->outcome == OUTCOME_PASS)
        return CASE_PASSED;
    return score->outcome == OUTCOME_ERROR ? CASE_ERRORED : CASE_FAILED;
}

static Value *count_cases(Arena *arena, const CellCases *all) {
    size_t states[CASE_FAILED + 1] = {0}, total = 0;
    for (size_t test_case = 0; test_case < all->case_count; test_case++) {
        if (all->board->cases[test_case].elsewhere)
            continue;
        const Score *scores = scoreboard_repeats(all->board, all->cell, test_case);
        CaseState state = CASE_MISSING;
        for (size_t repeat = 0; repeat < all->board->repeats; repeat++)
            if (state_of(&scores[repeat]) > state)
                state = state_of(&scores[repeat]);
        states[state]++;
        total++;
    }
    Value *cases = value_object(arena);
    set_count(arena, cases, "total", total);
    set_count(arena, cases, "passed", states[CASE_PASSED]);
    set_count(arena, cases, "failed", states[CASE_FAILED]);
    set_count(arena, cases, "errored", states[CASE_ERRORED]);
    set_count(arena, cases, "missing", states[CASE_MISSING]);
    return cases;
}

static Value *measure_all(Arena *arena, const CellCases *all) {
    Value *measures = value_object(arena);
    for (size_t index = 0; index < metric_count; index++) {
        Measure measure = metric_measure(&metrics[index], all);
        value_set(arena, measures, metrics[index].name, measure_value(arena, &measure));
    }
    return measures;
}

static Value *all_repeats_pass(Arena *arena, const CellCases *all) {
    if (all->board->repeats < 2 || !all->cell->scores)
        return NULL;
    Measure measure = measure_all_repeats_pass(all);
    Value *pass_all = measure_value(arena, &measure);
    set_count(arena, pass_all, "k", all->board->repeats);
    return pass_all;
}

static Value *versus_original(Arena *arena, const Scoreboard *board, const BoardCell *cell,
                              const Metric *rate) {
    size_t found;
    if (!cell->scores || !scoreboard_find_cell(board, cell->target, cell->mode, STR("original"), &found))
        return NULL;
    const BoardCell *original = &board->cells[found];
    if (original == cell || !original->scores)
        return NULL;
    Arena scratch = {0};
    Difference difference = estimate_difference(
        metric_case_scores(&scratch, rate, board, cell, ERRORS_LEFT_OUT),
        metric_case_scores(&scratch, rate, board, original, ERRORS_LEFT_OUT), board->case_count);
    arena_free(&scratch);
    Value *versus = value_object(arena);
    set_difference(arena, versus, &difference);
    set_count(arena, versus, "lost", difference.lost);
    return versus;
}

static void set_habits(Arena *arena, Value *record, const CellCases *all) {
    size_t ordered = 0, in_order = 0, broke_schema = 0;
    for (size_t sample = 0; sample < all->case_count * all->board->repeats; sample++) {
        ordered += all->cell->scores[sample].order_known;
        in_order += all->cell->scores[sample].in_order;
        broke_schema += all->cell->scores[sample].broke_schema;
    }
    Value *key_order = value_object(arena);
    set_count(arena, key_order, "in_order", in_order);
    set_count(arena, key_order, "total", ordered);
    value_set(arena, record, "key_order", key_order);
    set_flag(arena, record, "enforced", value_is_true(value_get(all->cell->record, "enforced")));
    set_count(arena, record, "broke_schema", broke_schema);
    value_set(arena, record, "served_models", array_of_texts(arena, &all->cell->served_models));
}

Value *cell_summary(Arena *arena, const Scoreboard *board, size_t cell, const Metric *rank_by,
                    const SampleReader *reader) {
    static const Metric *const figures[] = {&metric_first_latency, &metric_first_token, &metric_input_tokens};
    CellCases all = cell_all_cases(board, &board->cells[cell]);
    SampleCounts counts = {0};
    scoreboard_count(board, all.cell, &counts);
    Tallies tallies = tally_cell(arena, board, cell, reader);

    Value *record = board_cell_name(arena, all.cell);
    set_from(arena, record, "skipped", all.cell->record);
    set_sample_counts(arena, record, &counts);
    value_set(arena, record, "causes", tallies.causes);
    value_set(arena, record, "cases", count_cases(arena, &all));
    value_set(arena, record, "metrics", measure_all(arena, &all));
    value_set(arena, record, "pass_all", all_repeats_pass(arena, &all));
    value_set(arena, record, "versus_original", versus_original(arena, board, all.cell, rank_by));
    for (size_t index = 0; index < COUNT_OF(figures); index++)
        set_figure(arena, record, figures[index]->name, metric_measure(figures[index], &all).value);
    value_set(arena, record, "tokens", tokens_advise(arena, board, all.cell));
    set_habits(arena, record, &all);
    value_set(arena, record, "fields", tallies.fields);
    set_count(arena, record, "fields_left_out", tallies.fields_left_out);
    value_set(arena, record, "schema_errors", tallies.schema_errors);
    set_count(arena, record, "schema_errors_left_out", tallies.schema_errors_left_out);
    return record;
}
