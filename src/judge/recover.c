#include "judge/recover.h"

#include "base/limits.h"
#include "data/json.h"
#include "schema/place.h"

static const Value *read_encoded(Arena *arena, const Value *string, const SchemaPlace *place) {
    if (schema_place_names(place, VALUE_STRING) ||
        !(schema_place_names(place, VALUE_OBJECT) || schema_place_names(place, VALUE_ARRAY)))
        return NULL;
    const Value *inner = string;
    while (value_is(inner, VALUE_STRING))
        inner = json_parse(arena, inner->text, NULL);
    bool is_container = value_is(inner, VALUE_OBJECT) || value_is(inner, VALUE_ARRAY);
    return is_container && schema_place_names(place, inner->kind) ? inner : NULL;
}

static const Value *mend(Arena *arena, const Value *value, const SchemaPlace *place, size_t depth);

static const Value *mend_array(Arena *arena, const Value *array, const SchemaPlace *place, size_t depth) {
    Value *mended = NULL;
    for (size_t index = 0; index < array->count; index++) {
        const Value *item = mend(arena, array->items[index], schema_place_item(place, index), depth + 1);
        if (!mended && item != array->items[index]) {
            mended = value_container(arena, VALUE_ARRAY, array->count);
            for (size_t earlier = 0; earlier < index; earlier++)
                value_push(arena, mended, array->items[earlier]);
        }
        if (mended)
            value_push(arena, mended, item);
    }
    return mended ? mended : array;
}

static const Value *mend_object(Arena *arena, const Value *object, const SchemaPlace *place, size_t depth) {
    Value *mended = NULL;
    for (size_t index = 0; index < object->count; index++) {
        const Member *member = &object->members[index];
        const Value *value = mend(arena, member->value, schema_place_member(place, member->key), depth + 1);
        if (!mended && (value != member->value || value_member(object, member->key) != member)) {
            mended = value_object(arena);
            for (size_t earlier = 0; earlier < index; earlier++)
                value_append(arena, mended, object->members[earlier]);
        }
        if (mended)
            value_put(arena, mended, member->key, value);
    }
    return mended ? mended : object;
}

static const Value *mend(Arena *arena, const Value *value, const SchemaPlace *place, size_t depth) {
    if (depth > LIMIT_NESTING)
        return value;
    if (value->kind == VALUE_STRING) {
        const Value *inner = read_encoded(arena, value, place);
        return inner ? mend(arena, inner, place, depth) : value;
    }
    if (value->kind == VALUE_ARRAY)
        return mend_array(arena, value, place, depth);
    return value->kind == VALUE_OBJECT ? mend_object(arena, value, place, depth) : value;
}

const Value *recover_value(Arena *arena, const Value *value, const Schema *schema) {
    return mend(arena, value, schema_place_root(schema), 0);
}

static const Value *read_find(Arena *arena, Find find, const Schema *schema) {
    const Value *value = json_parse(arena, find.json, NULL);
    return value ? recover_value(arena, value, schema) : NULL;
}

const Value *recover_from_survey(Arena *arena, const Survey *survey, const Schema *schema, Find *chosen) {
    size_t count = survey->find_count;
    if (count == 0)
        return NULL;
    for (size_t back = 1; count > 1 && back <= count && back <= SURVEY_FINDS_KEPT; back++) {
        *chosen = survey->last[(count - back) % SURVEY_FINDS_KEPT];
        const Value *value = read_find(arena, *chosen, schema);
        if (value && schema_validate(schema, value, arena, NULL) == SCHEMA_VALID)
            return value;
    }
    *chosen = survey->longest;
    return read_find(arena, *chosen, schema);
}
