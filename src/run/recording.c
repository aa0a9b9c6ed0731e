#include "run/recording.h"

#include "base/unicode.h"
#include "data/json.h"
#include "data/pointer.h"
#include "run/exchange.h"
#include "run/record.h"

enum { BYTES_BEFORE_CHANGE = 20, BYTES_SHOWN = 70 };

// Returns NULL, with what the recording lacks.
static const Value *find_line(const Recording *recording, const Sample *sample, Str *missing) {
    Arena *arena = sample->arena;
    const Cell *cell = sample->asking.cell;
    Str id = sample->asking.test_case->id;
    SampleAddress address = {.repeat = sample->address.repeat};
    const Value *line = NULL;
    if (!stored_run_find_cell(recording->run, cell->target->name, str_from(mode_names[cell->mode]),
                              cell->shape->name, &address.cell))
        *missing = str_format(arena, "no cell for %s in %s mode with the shape %s", cell->target->name.data,
                              mode_names[cell->mode], cell->shape->name.data);
    else if (!stored_run_find_case(recording->run, id, &address.test_case))
        *missing = str_format(arena, "no case `%s`", id.data);
    else if (!(line = stored_run_sample(recording->run, address, true,
                                        arena))) // NOLINT(bugprone-assignment-in-if-condition)
        *missing =
            str_format(arena, "no repeat %zu of the case `%s` in this cell", address.repeat + 1, id.data);
    return line;
}

static Str around(Arena *arena, Str text, size_t change) {
    size_t start = change > BYTES_BEFORE_CHANGE ? unicode_clip(text, change - BYTES_BEFORE_CHANGE).length : 0;
    Str shown = unicode_excerpt(arena, str_slice(text, start, text.length), BYTES_SHOWN);
    return str_format(arena, "`%s%s`", start ? "…" : "", shown.data);
}

static Str describe_texts(Arena *arena, Str was, Str now) {
    size_t change = 0;
    while (change < was.length && change < now.length && was.data[change] == now.data[change])
        change++;
    return str_format(arena, "was %s, is now %s", was.data ? around(arena, was, change).data : "absent",
                      now.data ? around(arena, now, change).data : "absent");
}

static Str spelled(Arena *arena, const Value *value) {
    return value ? json_text(arena, value) : STR_NONE;
}

// Steps into the first entry that differs, adding it to the pointer. False when none does.
static bool step_into_change(Arena *arena, Buffer *pointer, const Value **was, const Value **now) {
    if (!*was || !*now || (*was)->kind != (*now)->kind)
        return false;
    bool is_object = (*now)->kind == VALUE_OBJECT;
    for (size_t i = 0; i < (*now)->count + (*was)->count; i++) {
        Str key = STR_NONE;
        if (is_object)
            key = i < (*now)->count ? (*now)->members[i].key : (*was)->members[i - (*now)->count].key;
        const Value *old = is_object ? value_find(*was, key) : value_at(*was, i);
        const Value *new = is_object ? value_find(*now, key) : value_at(*now, i);
        if (str_equal(spelled(arena, old), spelled(arena, new)))
            continue;
        if (is_object)
            pointer_add_key(pointer, key);
        else
            pointer_add_index(pointer, i);
        *was = old;
        *now = new;
        return true;
    }
    return false;
}

static Str describe_change(Arena *arena, Str old_body, Str new_body) {
    const Value *was = json_parse(arena, old_body, NULL);
    const Value *now = json_parse(arena, new_body, NULL);
    Buffer pointer = {0};
    bool stepped = false;
    while (step_into_change(arena, &pointer, &was, &now))
        stepped = true;
    Str place = buffer_finish(&pointer, arena);
    if (!stepped)
        return str_format(arena, "the request differs from the recorded one: it %s",
                          describe_texts(arena, old_body, new_body).data);
    return str_format(arena, "the request differs from the recorded one: %s %s", place.data,
                      describe_texts(arena, spelled(arena, was), spelled(arena, now)).data);
}

// Returns NULL when none is stored. `why` may be NULL.
static const Value *find_exchange(const Recording *recording, const Sample *sample, const Value *line,
                                  Str *why) {
    Arena *arena = sample->arena;
    const Target *target = sample->asking.cell->target;
    Str route = value_text(value_get(line, "route"));
    Str model = value_text(value_get(line, "model"));
    const Value *exchange = value_at(value_get(line, "exchanges"), sample->turn_count);
    bool same_target = str_equal(route, target->route) && str_equal(model, target->model);
    if (same_target && str_equal(value_text(value_get(exchange, "digest")), sample->digest))
        return exchange;
    if (why && !same_target)
        *why = str_format(arena, "the recording is of the model %.*s over %.*s, not %s over %s",
                          STR_ARG(model), STR_ARG(route), target->model.data, target->route.data);
    else if (why && !exchange)
        *why = str_format(arena, "the recording has no reply to turn %zu", sample->turn_count + 1);
    else if (why)
        *why = describe_change(arena, exchange_request(arena, recording->run, exchange, true),
                               sample->request.body);
    return NULL;
}

// False when there is none that may be served.
static bool find_turn(const Recording *recording, const Sample *sample, const Value *line, Turn *turn,
                      Str *why) {
    const Value *exchange = find_exchange(recording, sample, line, why);
    if (!exchange)
        return false;
    Turn stored = record_read_turn(sample->arena, exchange);
    if (recording->use == RECORDING_REUSE)
        stored.results = NULL;
    *turn = sample_turn_from_copy(sample, &stored);
    // A reply that a user's route failed on was paid for, unless its status says otherwise.
    bool awaits_mending = turn->status < 300 && str_is(turn->reply.error.cause, "script");
    return recording->use == RECORDING_REPLAY || turn->reply.finish != FINISH_ERROR || awaits_mending;
}

// The first score is of the answer as it came. Where a secret was then hidden in it, another score may be
// due to that alone.
static bool is_spoilt_by_hiding(const Sample *sample, const Value *line) {
    static const char *const scores[] = {"outcome", "cause", "leaves"};
    if (!sample->judgement || !sample->turn_count || !sample->turns[sample->turn_count - 1].redacted)
        return false;
    for (size_t i = 0; i < COUNT_OF(scores); i++)
        if (!value_equal(value_get(line, scores[i]), value_get(sample->judgement, scores[i])))
            return true;
    return false;
}

const Value *recording_serve(const Recording *recording, Sample *sample) {
    if (!recording->run)
        return NULL;
    bool is_replay = recording->use == RECORDING_REPLAY;
    Str why = STR_NONE;
    const Value *line = find_line(recording, sample, &why);
    if (!line && recording->reused) {
        recording_serve(&(Recording){recording->reused, RECORDING_REUSE}, sample);
        return NULL;
    }
    if (!line)
        why = str_format(sample->arena, "the recording has %s", why.data);
    Turn turn;
    while (line && !sample->judgement && find_turn(recording, sample, line, &turn, is_replay ? &why : NULL)) {
        sample->first = value_is_true(value_get(line, "first"));
        sample_accept(sample, &turn);
    }
    if (is_spoilt_by_hiding(sample, line)) {
        sample_restart(sample);
        why = STR("the stored answer has a secret hidden in it, and now scores differently");
    }
    if (is_replay && !sample->judgement)
        sample_fail(sample, "replay-miss", why);
    return line;
}

bool recording_has_reply(const Recording *recording, const Sample *sample) {
    Str missing;
    Turn turn;
    const Value *line = recording->run ? find_line(recording, sample, &missing) : NULL;
    if (!line && recording->reused)
        return recording_has_reply(&(Recording){recording->reused, RECORDING_REUSE}, sample);
    return line && find_turn(recording, sample, line, &turn, NULL);
}
