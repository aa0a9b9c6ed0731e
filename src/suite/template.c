#include "suite/template.h"

#include "data/json.h"

#include <string.h>

#define BRACES_ESCAPE "{{\"{{\"}}"

static bool read_placeholder(Str template, size_t start, Placeholder *placeholder) {
    if (str_starts_with(str_slice(template, start, template.length), STR(BRACES_ESCAPE))) {
        *placeholder = (Placeholder){PLACEHOLDER_BRACES, STR_NONE, start, start + strlen(BRACES_ESCAPE)};
        return true;
    }
    size_t close = start + 2;
    while (close < template.length && !strchr("{}\"\r\n", template.data[close]))
        close++;
    Str name = str_trim(str_slice(template, start + 2, close));
    if (name.length == 0 || !str_is(str_slice(template, close, close + 2), "}}"))
        return false;
    *placeholder = (Placeholder){PLACEHOLDER_VARIABLE, name, start, close + 2};
    if (str_is(name, "schema"))
        placeholder->kind = PLACEHOLDER_SCHEMA;
    if (str_starts_with(name, STR("file:"))) {
        placeholder->kind = PLACEHOLDER_FILE;
        placeholder->name = str_trim(str_slice(name, strlen("file:"), name.length));
    }
    return true;
}

bool template_next(Str template, Placeholder *placeholder) {
    for (size_t start = str_find(template, STR("{{"), placeholder->end); start != STR_NOT_FOUND;
         start = str_find(template, STR("{{"), start + 1))
        if (read_placeholder(template, start, placeholder))
            return true;
    return false;
}

Str template_root_name(Str name) {
    return str_slice(name, 0, str_find(name, STR("."), 0));
}

static const Value *step_into(const Value *value, Str part) {
    if (!value_is(value, VALUE_ARRAY))
        return value_find(value, part);
    size_t index = 0;
    for (size_t at = 0; at < part.length; at++) {
        if (part.data[at] < '0' || part.data[at] > '9' || index > value->count)
            return NULL;
        index = index * 10 + (size_t)(part.data[at] - '0');
    }
    return part.length ? value_at(value, index) : NULL;
}

const Value *template_variable(const Value *record, Str name) {
    const Value *value = value_find(record, name);
    if (value)
        return value;
    for (value = record;;) {
        Str part = template_root_name(name);
        value = step_into(value, part);
        if (!value || part.length == name.length)
            return value;
        name = str_slice(name, part.length + 1, name.length);
    }
}

void template_add_value(Buffer *text, const Value *value) {
    if (value_is(value, VALUE_STRING))
        buffer_add(text, value->text);
    else if (value_present(value))
        json_write(text, value);
}
