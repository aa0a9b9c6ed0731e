// `shapecheck compare`: the regression gate, on two runs or baselines.
#include "cli/command.h"
#include "data/json.h"
#include "report/outline.h"
#include "report/screen.h"
#include "run/baseline.h"
#include "stats/comparison.h"
#include "stats/gate.h"
#include "stats/record.h"

static const Option compare_options[] = {
    {"regress-on", "RATE", "test this rate, in place of NEW's `regress_on`", true},
    {"json", NULL, "print the comparison as summary.json holds it"},
    {NULL},
};

static bool choose_rates(const Arguments *arguments, Scoreboard *new, Problem *problem) {
    const Value *names = array_of_texts(arguments->arena, argument_list(arguments, "regress-on"));
    for (size_t index = 0; index < names->count; index++)
        if (!metric_check_rate(names->items[index], problem))
            return false;
    if (names->count)
        new->regress_on = names;
    return true;
}

static void print_sentences(Arena *arena, const Value *comparison) {
    enum { INDENT = 2 };
    Screen screen = screen_open(arena, stdout);
    Style result = value_is_true(value_get(comparison, "regressed")) ? STYLE_BAD : STYLE_BOLD;
    StrList lines = outline_changes(arena, comparison, false);
    for (size_t index = 0; index < lines.count; index++) {
        screen_pad_to(&screen, index ? INDENT : 0);
        screen_write_wrapped(&screen, index ? STYLE_PLAIN : result, lines.items[index],
                             index ? 2 * INDENT : 0);
    }
}

static ExitCode compare_run(const Arguments *arguments) {
    Arena *arena = arguments->arena;
    Problem problem = {0};
    const char *new_name = arguments->operands.items[1].data;
    const Scoreboard *old = baseline_read_board(arena, arguments->operands.items[0].data, &problem);
    Scoreboard *new = old ? baseline_read_board(arena, new_name, &problem) : NULL;
    if (!new || !choose_rates(arguments, new, &problem) || !baseline_check_boards(old, new, &problem))
        return command_fail(EXIT_MISTAKE, &problem);

    const Value *comparison = comparison_of(arena, old, new);
    if (argument_flag(arguments, "json"))
        puts(json_pretty_text(arena, comparison).data);
    else
        print_sentences(arena, comparison);
    fflush(stdout);
    if (!scoreboard_is_measured(new)) {
        problem_record(&problem, SPAN_NONE,
                       "could not measure: %s is partial, or has a cell over `max_errors`", new_name);
        return command_fail(EXIT_UNMEASURED, &problem);
    }
    if (!count_of(comparison, "tests"))
        return EXIT_UNMEASURED;
    return value_is_true(value_get(comparison, "regressed")) ? EXIT_MISSED : EXIT_HELD;
}

const Command compare_command = {
    .name = "compare",
    .operands = "OLD NEW",
    .summary = "test whether a run or a baseline is worse than an earlier one",
    .examples = "shapecheck compare baseline.json reports/nightly\n"
                "shapecheck compare reports/monday reports/friday --regress-on adherence\n",
    .options = compare_options,
    .fewest_operands = 2,
    .most_operands = 2,
    .run = compare_run,
};
