// Every cell's rate in one table: shapes against targets and modes.
#include "report/html_parts.h"

#include <math.h>

enum { HEAT_LEVELS = 10, WIDE_TABLE_COLUMNS = 8 };

static const Value *cell_with_shape(const CellGroup *group, Str shape) {
    for (size_t index = 0; index < group->count; index++)
        if (str_equal(text_of(group->cells[index], "shape"), shape))
            return group->cells[index];
    return NULL;
}

static void write_cell(Page *page, const CellGroup *group, Str shape) {
    const Value *cell = cell_with_shape(group, shape);
    if (!cell || cell_is_skipped(cell)) {
        html(page, "<td class=\"quiet\" title=\"%.*s\">skipped</td>", STR_ARG(text_of(cell, "skipped")));
        return;
    }
    const Value *outcomes = value_get(cell, "outcomes");
    size_t samples = count_of(cell, "samples");
    Str link = link_to_samples(page->scratch, cell);
    if (count_of(outcomes, "pass") < samples)
        link = link_with(page->scratch, link, "outcome", STR("failed"));
    double rate = figure_of(page_ranked(page, cell), "value");
    if (isnan(rate) || count_of(outcomes, "rejected") == samples) {
        html(page, "<td class=\"quiet\"><a href=\"%s\">%s</a></td>", link.data,
             count_of(outcomes, "rejected") > 0 ? "rejected" : "not measured");
        return;
    }
    const char *standing = cell_standing(group, cell);
    html(page, "<td class=\"heat-%d %s\"><a href=\"%s\">",
         (int)lround((page->lower_is_better ? 1 - rate : rate) * HEAT_LEVELS), standing, link.data);
    if (*standing)
        html(page, "<i role=\"img\" aria-label=\"%s\">%s</i> ", standing, *standing == 'w' ? "★" : "☆");
    html_rate(page, page_ranked(page, cell));
    html(page, "</a></td>");
}

// How many groups from this one on share its target.
static size_t target_span(const Page *page, size_t first) {
    size_t end = first;
    while (end < page->group_count && str_equal(page->groups[end].target, page->groups[first].target))
        end++;
    return end - first;
}

static void write_shapes_down(Page *page) {
    html(page, "<thead><tr><td rowspan=\"2\"></td>");
    for (size_t index = 0; index < page->group_count; index += target_span(page, index))
        html(page, "<th scope=\"colgroup\" colspan=\"%zu\" class=\"target\">%.*s</th>",
             target_span(page, index), STR_ARG(page->groups[index].target));
    html(page, "</tr>\n<tr>");
    for (size_t index = 0; index < page->group_count; index++)
        html(page, "<th scope=\"col\">%.*s</th>", STR_ARG(page->groups[index].mode));
    html(page, "</tr></thead>\n");
    for (size_t row = 0; row < page->shapes.count; row++) {
        html(page, "<tr><th scope=\"row\">%.*s</th>", STR_ARG(page->shapes.items[row]));
        for (size_t index = 0; index < page->group_count; index++)
            write_cell(page, &page->groups[index], page->shapes.items[row]);
        html(page, "</tr>\n");
    }
}

static void write_shapes_across(Page *page) {
    html(page, "<thead><tr><td></td>");
    for (size_t column = 0; column < page->shapes.count; column++)
        html(page, "<th scope=\"col\">%.*s</th>", STR_ARG(page->shapes.items[column]));
    html(page, "</tr></thead>\n");
    for (size_t first = 0; first < page->group_count; first += target_span(page, first)) {
        html(
            page,
            "<tbody><tr><th scope=\"rowgroup\" colspan=\"%zu\" class=\"target\"><span>%.*s</span></th></tr>\n",
            page->shapes.count + 1, STR_ARG(page->groups[first].target));
        for (size_t index = first; index < first + target_span(page, first); index++) {
            html(page, "<tr><th scope=\"row\">%.*s</th>", STR_ARG(page->groups[index].mode));
            for (size_t column = 0; column < page->shapes.count; column++)
                write_cell(page, &page->groups[index], page->shapes.items[column]);
            html(page, "</tr>\n");
        }
        html(page, "</tbody>\n");
    }
}

void html_heat_table(Page *page) {
    if (value_count(page->cells) < 2)
        return;
    html(
        page,
        "<p class=\"guide\">The %s of each cell, with its count and 95%% interval; a stronger tint is better. "
        "★ beats every other shape of its target and mode. Where none does, ☆ marks the contenders. "
        "A cell leads to its failures.</p>\n",
        metric_title(page->rank_by));
    bool across = page->group_count > WIDE_TABLE_COLUMNS && page->shapes.count < page->group_count;
    size_t columns = across ? page->shapes.count : page->group_count;
    html_table_open(page, columns > WIDE_TABLE_COLUMNS / 2 ? "heat dense" : "heat",
                    "Shapes against targets and modes");
    if (across)
        write_shapes_across(page);
    else
        write_shapes_down(page);
    html_table_close(page);
}
