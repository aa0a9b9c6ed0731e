// Filling an object of a run's files, whose keys are static and known to differ.
#pragma once

#include "data/value.h"

typedef struct Fields {
    Arena *arena;
    Value *object;
} Fields;

static inline Fields fields_new(Arena *arena, size_t room) {
    return (Fields){arena, value_container(arena, VALUE_OBJECT, room)};
}

static inline void fields_add(Fields fields, const char *key, const Value *value) {
    value_append(fields.arena, fields.object, (Member){str_from(key), value, SPAN_NONE});
}

static inline void fields_add_text(Fields fields, const char *key, Str text) {
    fields_add(fields, key, value_string(fields.arena, text));
}

static inline void fields_add_number(Fields fields, const char *key, double number) {
    fields_add(fields, key, value_double(fields.arena, number));
}

static inline void fields_add_boolean(Fields fields, const char *key, bool flag) {
    fields_add(fields, key, value_boolean(fields.arena, flag));
}

static inline void fields_add_if_true(Fields fields, const char *key, bool flag) {
    if (flag)
        fields_add_boolean(fields, key, true);
}
