// Placeholders in a prompt: `{{name}}`, `{{a.b}}`, `{{file:name}}`, `{{schema}}`, and `{{"{{"}}` for the
// two braces themselves. Braces around anything else, such as JSON, are text.
#pragma once

#include "data/value.h"

typedef enum PlaceholderKind {
    PLACEHOLDER_VARIABLE,
    PLACEHOLDER_FILE,
    PLACEHOLDER_SCHEMA,
    PLACEHOLDER_BRACES,
} PlaceholderKind;

typedef struct Placeholder {
    PlaceholderKind kind;
    Str name;          // of the variable
    size_t start, end; // in the template, with the braces
} Placeholder;

// Moves a zeroed placeholder to the first one, and any other to the next. False when none is left.
bool template_next(Str template, Placeholder *placeholder);

// The key `name` itself, else the path that its dots spell. NULL when the case has neither.
const Value *template_variable(const Value *record, Str name);
// The first part of such a path.
Str template_root_name(Str name);
// Text as it is, null as nothing, and any other value as compact JSON.
void template_add_value(Buffer *text, const Value *value);
