#include "report/format.h"

#include "base/unicode.h"
#include "judge/judge.h"

#include <math.h>
#include <string.h>

double figure_of(const Value *object, const char *key) {
    return value_as_double(value_get(object, key), NAN);
}

size_t count_of(const Value *object, const char *key) {
    long long count = value_as_integer(value_get(object, key), 0);
    return count > 0 ? (size_t)count : 0;
}

Str text_of(const Value *object, const char *key) {
    return value_text(value_get(object, key));
}

const Value *metric_of(const Value *cell, const char *name) {
    return value_get(value_get(cell, "metrics"), name);
}

Str format_count(Arena *arena, double count) {
    if (isnan(count))
        return STR(FORMAT_UNKNOWN);
    Str digits = str_format(arena, "%.0f", count);
    Buffer grouped = {0};
    for (size_t index = 0; index < digits.length; index++) {
        if (index > 0 && digits.data[index - 1] != '-' && (digits.length - index) % 3 == 0)
            buffer_add_char(&grouped, ',');
        buffer_add_char(&grouped, digits.data[index]);
    }
    return buffer_finish(&grouped, arena);
}

Str format_plural(Arena *arena, size_t count, const char *noun) {
    return str_format(arena, "%s %s%s", format_count(arena, (double)count).data, noun, count == 1 ? "" : "s");
}

Str format_percent(Arena *arena, double rate) {
    if (isnan(rate))
        return STR(FORMAT_UNKNOWN);
    if (rate <= 0)
        return STR("0%");
    if (rate >= 1)
        return STR("100%");
    if (rate < 0.0005)
        return STR("<0.1%");
    if (rate >= 0.9995)
        return STR(">99.9%");
    return str_format(arena, "%.1f%%", rate * 100);
}

Str format_interval(Arena *arena, const Value *metric) {
    double low = figure_of(metric, "low") * 100, high = figure_of(metric, "high") * 100;
    if (isnan(low) || isnan(high))
        return STR(FORMAT_UNKNOWN);
    // Whole points would hide most of a narrow interval.
    int decimals = high - low < 3 ? 1 : 0;
    double scale = decimals ? 10 : 1, slack = 1e-9;
    low = floor(fmax(low, 0) * scale + slack) / scale;
    high = fabs(ceil(fmin(high, 100) * scale - slack)) / scale;
    return str_format(arena, "%.*f–%.*f%%", low > 0 ? decimals : 0, low, high < 100 ? decimals : 0, high);
}

Str format_fraction(Arena *arena, const Value *metric) {
    double count = figure_of(metric, "count"), total = figure_of(metric, "total");
    if (isnan(count) || isnan(total))
        return STR(FORMAT_UNKNOWN);
    return str_format(arena, "%s/%s", format_count(arena, count).data, format_count(arena, total).data);
}

Str format_rate(Arena *arena, const Value *metric) {
    double rate = figure_of(metric, "value");
    if (isnan(rate))
        return STR(FORMAT_UNKNOWN);
    return str_format(arena, "%s (%s, %s)", format_percent(arena, rate).data,
                      format_fraction(arena, metric).data, format_interval(arena, metric).data);
}

Str format_points(Arena *arena, double difference) {
    if (isnan(difference))
        return STR(FORMAT_UNKNOWN);
    return fabs(difference) < 0.0005 ? STR("0.0") : str_format(arena, "%+.1f", difference * 100);
}

Str format_duration(Arena *arena, double milliseconds) {
    if (isnan(milliseconds))
        return STR(FORMAT_UNKNOWN);
    if (milliseconds < 9.95)
        return str_format(arena, "%.1f ms", milliseconds);
    if (milliseconds < 999.5)
        return str_format(arena, "%.0f ms", milliseconds);
    double seconds = milliseconds / 1000;
    if (seconds < 99.95)
        return str_format(arena, "%.*f s", seconds < 9.995 ? 2 : 1, seconds);
    seconds = round(seconds);
    if (seconds < 3600)
        return str_format(arena, "%.0f min %.0f s", floor(seconds / 60), fmod(seconds, 60));
    double minutes = round(seconds / 60);
    return str_format(arena, "%.0f h %.0f min", floor(minutes / 60), fmod(minutes, 60));
}

Str format_cost(Arena *arena, double cost) {
    if (isnan(cost))
        return STR(FORMAT_UNKNOWN);
    if (cost <= 0)
        return STR("0");
    return str_format(arena, "%.*f", (int)fmin(12, fmax(2, 2 - floor(log10(cost)))), cost);
}

Str format_cell_name(Arena *arena, const Value *record) {
    Buffer name = {0};
    buffer_add(&name, text_of(record, "target"));
    buffer_add_text(&name, " / ");
    buffer_add(&name, text_of(record, "mode"));
    buffer_add_text(&name, " / ");
    buffer_add(&name, text_of(record, "shape"));
    return buffer_finish(&name, arena);
}

Str format_outcome(Arena *arena, const Value *record) {
    Str outcome = text_of(record, "outcome"), cause = text_of(record, "cause");
    if (!cause.length)
        return outcome;
    return str_format(arena, "%.*s (%.*s)", STR_ARG(outcome), STR_ARG(cause));
}

Str format_path(Str pointer) {
    return pointer.length ? pointer : STR("(root)");
}

Str format_difference(Arena *arena, const Value *field, size_t value_bytes) {
    return judge_describe_difference(arena, field, value_bytes);
}

Str format_schema_error(Arena *arena, const Value *error) {
    Buffer line = {0};
    unicode_add_visible(&line, format_path(text_of(error, "path")), false);
    buffer_format(&line, ": %.*s: ", STR_ARG(text_of(error, "keyword")));
    unicode_add_visible(&line, text_of(error, "message"), false);
    return buffer_finish(&line, arena);
}

static StrList recorded_models(Arena *arena, const Value *manifest, const Value *summary) {
    StrList models = {0};
    const Value *cells = value_get(summary, "cells"), *targets = value_get(manifest, "targets");
    for (size_t target = 0; target < value_count(targets); target++) {
        Str name = text_of(value_at(targets, target), "name");
        Str model = text_of(value_at(targets, target), "model");
        bool has_samples = false;
        for (size_t cell = 0; cell < value_count(cells) && !has_samples; cell++)
            has_samples = str_equal(text_of(value_at(cells, cell), "target"), name) &&
                          count_of(value_at(cells, cell), "samples") > 0;
        if (has_samples && !str_list_has(&models, model))
            str_list_add(arena, &models, model);
    }
    return models;
}

Str format_replay_notice(Arena *arena, const Value *manifest, const Value *summary) {
    enum { MODELS_NAMED = 4 };
    Str folder = text_of(manifest, "replay_of");
    if (!folder.data)
        return STR_NONE;
    StrList models = recorded_models(arena, manifest, summary);
    Buffer notice = {0};
    buffer_format(&notice, "Replayed from %.*s: nothing was sent", STR_ARG(folder));
    for (size_t index = 0; index < models.count && index < MODELS_NAMED; index++) {
        const char *joint = index + 1 == models.count ? " and " : ", ";
        buffer_add_text(&notice, index ? joint : ", and the replies are those recorded from ");
        buffer_add(&notice, models.items[index]);
    }
    if (models.count > MODELS_NAMED)
        buffer_format(&notice, " and %zu more", models.count - MODELS_NAMED);
    buffer_add_char(&notice, '.');
    return buffer_finish(&notice, arena);
}

static bool is_plain_word(Str word) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:@,%=";
    for (size_t index = 0; index < word.length; index++)
        if (!memchr(plain, word.data[index], sizeof(plain) - 1))
            return false;
    return word.length > 0 && word.data[0] != '=';
}

static bool is_printable(Str text) {
    Buffer visible = {0};
    unicode_add_visible(&visible, text, false);
    bool unchanged = visible.length == text.length;
    buffer_free(&visible);
    return unchanged;
}

static void shell_add_spelled(Buffer *command, Str word) {
    buffer_add_text(command, "$'");
    for (size_t offset = 0; offset < word.length;) {
        size_t start = offset;
        int32_t code = unicode_next(word, &offset);
        Str character = str_slice(word, start, offset);
        if (code != '\'' && code != '\\' && is_printable(character)) {
            buffer_add(command, character);
            continue;
        }
        for (size_t index = 0; index < character.length; index++)
            buffer_format(command, "\\%03o", (unsigned char)character.data[index]);
    }
    buffer_add_char(command, '\'');
}

void shell_add_word(Buffer *command, Str word) {
    if (is_plain_word(word)) {
        buffer_add(command, word);
        return;
    }
    if (!is_printable(word)) {
        shell_add_spelled(command, word);
        return;
    }
    buffer_add_char(command, '\'');
    for (size_t index = 0; index < word.length; index++) {
        if (word.data[index] == '\'')
            buffer_add_text(command, "'\\''");
        else
            buffer_add_char(command, word.data[index]);
    }
    buffer_add_char(command, '\'');
}

Str format_command(Arena *arena, const Value *words) {
    Buffer command = {0};
    for (size_t index = 0; index < value_count(words); index++) {
        if (index)
            buffer_add_char(&command, ' ');
        shell_add_word(&command, value_text(value_at(words, index)));
    }
    return buffer_finish(&command, arena);
}

static Str glob_of_literal(Arena *arena, Str text) {
    Buffer glob = {0};
    for (size_t index = 0; index < text.length; index++) {
        if (text.data[index] && strchr("*?[\\", text.data[index]))
            buffer_add_char(&glob, '\\');
        buffer_add_char(&glob, text.data[index]);
    }
    return buffer_finish(&glob, arena);
}

Str format_show_command(Arena *arena, const char *folder, const Value *record, const char *const *keys) {
    Buffer command = {0};
    buffer_add_text(&command, "shapecheck show ");
    shell_add_word(&command, folder[0] == '-' ? str_format(arena, "./%s", folder) : str_from(folder));
    for (; *keys; keys++) {
        Str word = text_of(record, *keys);
        if (!word.data)
            continue;
        buffer_format(&command, " --%s%c", *keys, str_starts_with(word, STR("-")) ? '=' : ' ');
        shell_add_word(&command, strcmp(*keys, "case") == 0 ? glob_of_literal(arena, word) : word);
    }
    return buffer_finish(&command, arena);
}
