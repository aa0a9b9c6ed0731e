// The top of the page: which shape to ship, how sure that is, and what the gates say.
#include "report/html_parts.h"

enum { OPEN_SENTENCES = 6 };

typedef struct Status {
    const char *name, *sign, *label;
} Status;

static const Status statuses[] = {
    {"passed", "✓", "Passed"},
    {"failed", "✕", "Failed"},
    {"unmeasured", "!", "Could not measure"},
    {"interrupted", "!", "Interrupted"},
};

static void write_status(Page *page) {
    Str name = text_of(page->summary, "status");
    bool gated = value_count(value_get(page->summary, "gates")) > 0 ||
                 value_present(value_get(page->summary, "comparison"));
    // With nothing to pass, a green badge would vouch for any result.
    if (str_is(name, "passed") && !gated) {
        html(page, "<p class=\"status\" data-status=\"passed\">No gates</p>\n");
        return;
    }
    for (const Status *status = statuses; status < statuses + COUNT_OF(statuses); status++)
        if (str_is(name, status->name))
            html(page,
                 "<p class=\"status %s\" data-status=\"%s\"><span aria-hidden=\"true\">%s</span> %s</p>\n",
                 status->name, status->name, status->sign, status->label);
}

static void write_header(Page *page) {
    Arena *arena = page->scratch;
    size_t samples = count_of(page->summary, "samples");
    html(page, "<header><h1>%.*s</h1>\n", STR_ARG(text_of(page->summary, "suite")));
    write_status(page);
    html(page, "<p class=\"facts\">%s · %s · %s · %s",
         format_plural(arena, page->target_count, "target").data,
         format_plural(arena, page->mode_count, "mode").data,
         format_plural(arena, page->shapes.count, "shape").data,
         format_plural(arena, value_count(value_get(page->manifest, "cases")), "case").data);
    if (page->repeats > 1)
        html(page, " × %zu repeats", page->repeats);
    html(page, " · <span data-samples=\"%zu\">%s</span> · %.*s</p></header>\n", samples,
         format_plural(arena, samples, "sample").data,
         STR_ARG(str_slice(text_of(page->manifest, "started"), 0, sizeof "YYYY-MM-DD" - 1)));
}

// The widest verdict that the run has.
static Str leading_text(const Page *page) {
    const Value *verdicts = value_get(page->summary, "verdicts");
    const Value *lead = value_get(page->summary, "targets");
    if (!value_present(lead))
        lead = value_at(value_count(verdicts) == 1 ? verdicts : value_get(page->summary, "best"), 0);
    Str text = text_of(lead, "text");
    return text.data ? text : STR("Nothing was measured.");
}

static void write_headline(Page *page, Str text) {
    size_t stop = str_find(text, STR(". "), 0);
    Str first = stop == STR_NOT_FOUND ? text : str_slice(text, 0, stop + 1);
    html(page, "<p class=\"headline\"><strong>%.*s</strong>", STR_ARG(first));
    html(page, "%.*s</p>\n", STR_ARG(str_slice(text, first.length, text.length)));
}

static void write_warnings(Page *page) {
    const Value *warnings = value_get(page->summary, "warnings");
    const Value *comparison = value_get(page->summary, "comparison");
    bool regressed = value_is_true(value_get(comparison, "regressed"));
    if (value_count(warnings) == 0 && !regressed)
        return;
    html(page, "<ul class=\"warnings\">\n");
    if (regressed)
        html(
            page,
            "<li class=\"failed\"><b>Regression</b> <span>%.*s <a href=\"#baseline\">See what changed</a></span></li>\n",
            STR_ARG(text_of(comparison, "text")));
    for (size_t index = 0; index < value_count(warnings); index++) {
        const Value *warning = value_at(warnings, index);
        html(page, "<li data-warning=\"%.*s\"><b>Warning</b> <span>%.*s</span></li>\n",
             STR_ARG(text_of(warning, "kind")), STR_ARG(text_of(warning, "text")));
    }
    html(page, "</ul>\n");
}

static void write_best(Page *page, const Value *best, Str headline) {
    const Value *cell = page_find_cell(page, best);
    Str text = text_of(best, "text");
    html(page, "<tr><th scope=\"row\">%.*s</th>", STR_ARG(text_of(best, "target")));
    if (!cell) {
        html(page, "<td colspan=\"3\">%.*s</td></tr>\n", STR_ARG(text));
        return;
    }
    html(
        page,
        "<td class=\"pick\"><a href=\"%s\"><b>%.*s</b></a> <small>%.*s mode</small></td><td class=\"figure\">",
        link_to_samples(page->scratch, cell).data, STR_ARG(text_of(cell, "shape")),
        STR_ARG(text_of(cell, "mode")));
    html_rate(page, page_ranked(page, cell));
    size_t contenders = value_count(value_get(best, "contenders"));
    bool certain = value_is_true(value_get(best, "certain"));
    html(page, "</td><td class=\"sure\"><b>%s</b>",
         page->sent_cells == page->target_count || (!certain && contenders < 2) ? "Nothing to compare it with"
         : certain                                                              ? "A clear winner"
                                                                                : "Too close to call");
    if (page->target_count > 1 && !str_equal(text, headline))
        html(page, " <small>%.*s</small>", STR_ARG(text));
    else if (contenders > 1)
        html(page, " <small>%zu contenders</small>", contenders);
    html(page, "</td></tr>\n");
}

static void write_best_cells(Page *page, Str headline) {
    const Value *best = value_get(page->summary, "best");
    if (value_count(best) == 0)
        return;
    html_table_open(page, "best", "The best cell of each target");
    html(
        page,
        "<thead><tr><th>Target</th><th>Leading shape</th><th class=\"figure titled\">%s</th><th>How sure</th></tr></thead>\n",
        metric_title(page->rank_by));
    for (size_t index = 0; index < value_count(best); index++)
        write_best(page, value_at(best, index), headline);
    html_table_close(page);
}

static void write_sentences(Page *page) {
    const Value *verdicts = value_get(page->summary, "verdicts");
    size_t count = value_count(verdicts);
    if (count < 2)
        return;
    html(
        page,
        "<details class=\"group\"%s><summary><b>Verdicts by mode</b> <span class=\"note\">%zu</span></summary><dl class=\"pairs\">\n",
        count <= OPEN_SENTENCES && page->mode_count > 1 ? " open" : "", count);
    for (size_t index = 0; index < count; index++) {
        const Value *verdict = value_at(verdicts, index);
        html(page, "<dt>");
        if (page->target_count > 1)
            html(page, "%.*s ", STR_ARG(text_of(verdict, "target")));
        html(page, "<span class=\"mode\">%.*s</span></dt><dd>%.*s</dd>\n", STR_ARG(text_of(verdict, "mode")),
             STR_ARG(text_of(verdict, "text")));
    }
    html(page, "</dl></details>\n");
}

static void write_gates_that(Page *page, const Value *gates, bool passed) {
    for (size_t index = 0; index < value_count(gates); index++) {
        const Value *gate = value_at(gates, index);
        if (value_is_true(value_get(gate, "passed")) != passed)
            continue;
        const char *state = value_is_true(value_get(gate, "skipped")) ? "skipped"
                            : passed                                  ? "passed"
                                                                      : "failed";
        html(
            page,
            "<li class=\"%s\" data-gate=\"%s\"><b>%s</b> <span><code>%.*s</code> <small>%.*s</small></span></li>\n",
            state, state, state, STR_ARG(text_of(gate, "name")), STR_ARG(text_of(gate, "detail")));
    }
}

static void write_gates(Page *page) {
    const Value *gates = value_get(page->summary, "gates");
    size_t count = value_count(gates), failed = 0;
    if (count == 0)
        return;
    for (size_t index = 0; index < count; index++)
        failed += !value_is_true(value_get(value_at(gates, index), "passed"));
    html(page, "<details class=\"group\"%s><summary><b>Gates</b> <span class=\"note\">",
         failed > 0 || count <= OPEN_SENTENCES ? " open" : "");
    if (failed > 0)
        html(page, "%zu of %zu failed", failed, count);
    else
        html(page, "none failed");
    html(page, "</span></summary><ul class=\"gates\">\n");
    write_gates_that(page, gates, false);
    write_gates_that(page, gates, true);
    html(page, "</ul></details>\n");
}

void html_verdicts(Page *page) {
    Str headline = leading_text(page);
    write_header(page);
    write_headline(page, headline);
    write_warnings(page);
    write_best_cells(page, headline);
    write_gates(page);
    write_sentences(page);
    Str replay = format_replay_notice(page->scratch, page->manifest, page->summary);
    if (replay.data)
        html(page, "<p class=\"aside\">%.*s</p>\n", STR_ARG(replay));
}
