#include "report/terminal_table.h"

#include "base/unicode.h"
#include "report/outline.h"

// A longer shape name gets a line of its own, so that none is ever cut.
enum { INDENT = 2, GAP = 2, WIDEST_SHAPE = 28, NARROWEST_FAILURES = 16 };

typedef struct Layout {
    TableColumn columns[MOST_TABLE_COLUMNS];
    size_t ends[MOST_TABLE_COLUMNS]; // where each stops, since figures stand to the right
    size_t count, shape_end, failures_start;
    bool has_failures;
} Layout;

static size_t wider(size_t width, Str text) {
    return unicode_width(text) > width ? unicode_width(text) : width;
}

static Layout lay_out(Screen *screen, const Value *manifest, const Value *summary) {
    const Value *cells = value_get(summary, "cells");
    Layout layout = {.has_failures = outline_failures(screen->arena, summary).count > 0};
    size_t shape_width = 0, failures_width = layout.has_failures ? NARROWEST_FAILURES : 0;
    for (size_t index = 0; index < value_count(cells); index++) {
        Str shape = screen_visible(screen, text_of(value_at(cells, index), "shape"));
        if (unicode_width(shape) <= WIDEST_SHAPE)
            shape_width = wider(shape_width, shape);
        StrList failures = outline_failures(screen->arena, value_at(cells, index));
        for (size_t part = 0; part < failures.count; part++)
            failures_width = wider(failures_width - 1, failures.items[part]) + 1;
    }
    size_t end = layout.shape_end = INDENT + wider(shape_width, STR("shape"));
    for (size_t wanted = outline_columns(manifest, summary, layout.columns); layout.count < wanted;
         layout.count++) {
        const TableColumn *column = &layout.columns[layout.count];
        size_t width = wider(0, str_from(column->heading));
        for (size_t index = 0; index < value_count(cells); index++)
            width = wider(width, outline_figure(screen->arena, column, value_at(cells, index)));
        if (end + GAP + width + GAP + failures_width > SCREEN_COLUMNS)
            break;
        end = layout.ends[layout.count] = end + GAP + width;
    }
    layout.failures_start = end + GAP;
    return layout;
}

static void write_to_the_right(Screen *screen, Style style, Str text, size_t end) {
    screen_pad_to(screen, end - unicode_width(text));
    screen_write(screen, style, text);
}

static void write_headings(Screen *screen, const Layout *layout) {
    screen_pad_to(screen, INDENT);
    screen_write(screen, STYLE_DIM, STR("shape"));
    for (size_t index = 0; index < layout->count; index++)
        write_to_the_right(screen, STYLE_DIM, str_from(layout->columns[index].heading), layout->ends[index]);
    if (layout->has_failures) {
        screen_pad_to(screen, layout->failures_start);
        screen_write(screen, STYLE_DIM, STR("failures"));
    }
    screen_end_line(screen);
}

static void write_failures(Screen *screen, const Layout *layout, const Value *cell) {
    StrList failures = outline_failures(screen->arena, cell);
    for (size_t index = 0; index < failures.count; index++) {
        Str part = str_format(screen->arena, "%s%s", failures.items[index].data,
                              index + 1 < failures.count ? "," : "");
        if (index > 0 && screen->column + 1 + unicode_width(part) > SCREEN_COLUMNS)
            screen_end_line(screen);
        screen_pad_to(screen,
                      screen->column < layout->failures_start ? layout->failures_start : screen->column + 1);
        screen_write(screen, STYLE_PLAIN, part);
    }
}

static void write_row(Screen *screen, const Layout *layout, const Value *cell, bool is_winner) {
    Str shape = text_of(cell, "shape"), skipped = text_of(cell, "skipped");
    Style style = skipped.data ? STYLE_DIM : is_winner ? STYLE_GOOD : STYLE_PLAIN;
    screen_pad_to(screen, INDENT);
    if (INDENT + unicode_width(screen_visible(screen, shape)) > layout->shape_end)
        screen_write_wrapped(screen, style, shape, INDENT);
    else
        screen_write(screen, style, shape);
    if (skipped.data) {
        screen_pad_to(screen, layout->shape_end + GAP);
        screen_write_wrapped(screen, STYLE_DIM, str_format(screen->arena, "skipped: %s", skipped.data),
                             layout->shape_end + GAP);
        return;
    }
    for (size_t index = 0; index < layout->count; index++)
        write_to_the_right(screen, index ? STYLE_PLAIN : STYLE_BOLD,
                           outline_figure(screen->arena, &layout->columns[index], cell), layout->ends[index]);
    write_failures(screen, layout, cell);
    screen_end_line(screen);
}

static bool in_same_group(const Value *left, const Value *right) {
    return str_equal(text_of(left, "target"), text_of(right, "target")) &&
           str_equal(text_of(left, "mode"), text_of(right, "mode"));
}

static Str group_winner(const Value *summary, const Value *cell) {
    const Value *verdicts = value_get(summary, "verdicts");
    for (size_t index = 0; index < value_count(verdicts); index++)
        if (in_same_group(value_at(verdicts, index), cell))
            return text_of(value_at(verdicts, index), "winner");
    return STR_NONE;
}

// The reason for which all of the cells from `start` to `end` are skipped, if they share one.
static Str shared_skip(const Value *cells, size_t start, size_t end) {
    Str reason = text_of(value_at(cells, start), "skipped");
    for (size_t index = start + 1; reason.data && index < end; index++)
        if (!str_equal(text_of(value_at(cells, index), "skipped"), reason))
            return STR_NONE;
    return reason;
}

void terminal_table(Screen *screen, const Value *manifest, const Value *summary) {
    enum { ROWS_BETWEEN_HEADINGS = 30 };
    const Value *cells = value_get(summary, "cells");
    Layout layout = lay_out(screen, manifest, summary);
    for (size_t start = 0, end, headings_due = 0; start < value_count(cells); start = end) {
        const Value *first = value_at(cells, start);
        for (end = start + 1; end < value_count(cells) && in_same_group(first, value_at(cells, end));)
            end++;
        if (start >= headings_due) {
            screen_end_line(screen);
            write_headings(screen, &layout);
            headings_due = start + ROWS_BETWEEN_HEADINGS;
        }
        Str name = str_format(screen->arena, "%.*s / %.*s", STR_ARG(text_of(first, "target")),
                              STR_ARG(text_of(first, "mode")));
        Str skipped = shared_skip(cells, start, end), winner = group_winner(summary, first);
        if (skipped.data)
            name = str_format(screen->arena, "%s  skipped: %s", name.data, skipped.data);
        screen_write_wrapped(screen, skipped.data ? STYLE_DIM : STYLE_BOLD, name, INDENT);
        for (size_t index = start; index < end && !skipped.data; index++)
            write_row(screen, &layout, value_at(cells, index),
                      winner.data && str_equal(winner, text_of(value_at(cells, index), "shape")));
    }
}
