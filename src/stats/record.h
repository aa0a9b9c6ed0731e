// Shorthands for building the summary's records.
#pragma once

#include "data/value.h"
#include "stats/estimate.h"

#include <math.h>

// NaN is stored as null.
static inline void set_figure(Arena *arena, Value *object, const char *key, double figure) {
    value_set(arena, object, key, value_double(arena, figure));
}

static inline void set_count(Arena *arena, Value *object, const char *key, size_t count) {
    value_set(arena, object, key, value_integer(arena, (long long)count));
}

static inline void set_flag(Arena *arena, Value *object, const char *key, bool flag) {
    value_set(arena, object, key, value_boolean(arena, flag));
}

// An absent text is stored as null.
static inline void set_text(Arena *arena, Value *object, const char *key, Str text) {
    value_set(arena, object, key, value_string(arena, text));
}

// Takes the member of that name from another object.
static inline void set_from(Arena *arena, Value *object, const char *key, const Value *other) {
    value_set(arena, object, key, value_get(other, key));
}

static inline void set_difference(Arena *arena, Value *object, const Difference *difference) {
    set_figure(arena, object, "difference", difference->value);
    set_figure(arena, object, "low", difference->low);
    set_figure(arena, object, "high", difference->high);
    set_count(arena, object, "cases", difference->cases);
}

static inline Value *array_of_texts(Arena *arena, const StrList *texts) {
    Value *array = value_array(arena);
    for (size_t index = 0; index < texts->count; index++)
        value_push(arena, array, value_string(arena, texts->items[index]));
    return array;
}
