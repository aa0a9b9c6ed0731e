#include "report/html_page.h"

#include "stats/metric.h"

#include <math.h>
#include <string.h>

static const struct {
    const char *name, *title;
} metric_titles[] = {
    {"pass", "pass rate"},
    {"recoverable", "recoverable rate"},
    {"fields", "field score"},
    {"valued_fields", "valued field score"},
    {"rejection", "rejection rate"},
    {"refusal", "refusal rate"},
    {"truncation", "truncation rate"},
    {"missed_refusal", "missed refusal rate"},
    {"errors", "error rate"},
};

const char *metric_title(const char *name) {
    for (size_t index = 0; index < COUNT_OF(metric_titles); index++)
        if (strcmp(metric_titles[index].name, name) == 0)
            return metric_titles[index].title;
    return name;
}

double metric_value(const Value *cell, const char *name) {
    return figure_of(metric_of(cell, name), "value");
}

bool cell_is_skipped(const Value *cell) {
    return value_present(value_get(cell, "skipped"));
}

const char *cell_standing(const CellGroup *group, const Value *cell) {
    const Value *shape = value_get(cell, "shape");
    const Value *winner = value_get(group->verdict, "winner");
    if (group->sent < 2)
        return "";
    if (value_present(winner))
        return value_equal(winner, shape) ? "winner" : "";
    const Value *contenders = value_get(group->verdict, "contenders");
    for (size_t index = 0; index < value_count(contenders); index++)
        if (value_equal(value_at(contenders, index), shape))
            return "contender";
    return "";
}

const Value *page_ranked(const Page *page, const Value *cell) {
    return metric_of(cell, page->rank_by);
}

const Value *page_find_cell(const Page *page, const Value *record) {
    size_t index;
    if (!stored_run_find_cell(page->run, text_of(record, "target"), text_of(record, "mode"),
                              text_of(record, "shape"), &index))
        return NULL;
    return value_at(page->cells, index);
}

static double merit(const Page *page, const Value *cell) {
    double rate = metric_value(cell, page->rank_by);
    if (isnan(rate))
        return cell_is_skipped(cell) ? -2 : -1;
    return page->lower_is_better ? 1 - rate : rate;
}

// Equal cells keep the order of the plan.
static void group_insert(Page *page, CellGroup *group, const Value *cell) {
    group->cells = arena_grow(page->arena, group->cells, group->count, &group->capacity, sizeof(Value *));
    size_t place = group->count++;
    for (; place > 0 && merit(page, group->cells[place - 1]) < merit(page, cell); place--)
        group->cells[place] = group->cells[place - 1];
    group->cells[place] = cell;
    group->sent += !cell_is_skipped(cell);
}

static Str group_key(Arena *arena, const Value *record) {
    return str_format(arena, "%.*s %.*s", STR_ARG(text_of(record, "mode")),
                      STR_ARG(text_of(record, "target")));
}

static void group_cells(Page *page) {
    Table groups = {0};
    page->groups = ARENA_ARRAY(page->arena, CellGroup, value_count(page->cells));
    for (size_t index = 0; index < value_count(page->cells); index++) {
        const Value *cell = value_at(page->cells, index);
        Str key = group_key(page->arena, cell);
        CellGroup *group = table_get(&groups, key);
        if (!group) {
            group = &page->groups[page->group_count++];
            *group = (CellGroup){text_of(cell, "target"), text_of(cell, "mode")};
            table_put(page->arena, &groups, key, group);
        }
        group_insert(page, group, cell);
    }
    const Value *verdicts = value_get(page->summary, "verdicts");
    for (size_t index = 0; index < value_count(verdicts); index++) {
        CellGroup *group = table_get(&groups, group_key(page->arena, value_at(verdicts, index)));
        if (group)
            group->verdict = value_at(verdicts, index);
    }
}

static StrList distinct_names(Page *page, const char *key) {
    StrList names = {0};
    Table seen = {0};
    for (size_t index = 0; index < value_count(page->cells); index++) {
        Str name = text_of(value_at(page->cells, index), key);
        if (!table_get(&seen, name)) {
            table_put(page->arena, &seen, name, page);
            str_list_add(page->arena, &names, name);
        }
    }
    return names;
}

Page page_open(StoredRun *run, FILE *stream, Arena *arena, Arena *scratch) {
    Page page = {.run = run, .stream = stream, .arena = arena, .scratch = scratch};
    page.manifest = stored_run_manifest(run);
    page.summary = stored_run_summary(run);
    page.cells = value_get(page.summary, "cells");
    const Value *settings = value_get(page.manifest, "settings");
    const Metric *ranked = metric_find(text_of(settings, "rank_by"));
    page.rank_by = ranked ? ranked->name : "pass";
    page.lower_is_better = ranked && ranked->lower_is_better;
    page.repeats = count_of(settings, "repeats");
    group_cells(&page);
    page.shapes = distinct_names(&page, "shape");
    page.target_count = distinct_names(&page, "target").count;
    page.mode_count = distinct_names(&page, "mode").count;
    for (size_t index = 0; index < page.group_count; index++)
        page.sent_cells += page.groups[index].sent;
    return page;
}
