// Any text as a prompt template. Its placeholders lie within it, in order, and each can be filled in.
#include "target.h"

#include "data/json.h"
#include "suite/template.h"

void fuzz_input(Arena *arena, Str input) {
    const Value *record =
        json_parse(arena, STR("{\"text\":\"{{text}}\",\"a\":{\"b\":[null,1.0]},\"a.c\":true}"), NULL);
    Buffer filled = {0};
    size_t done = 0;
    for (Placeholder placeholder = {0}; template_next(input, &placeholder); done = placeholder.end) {
        MUST(done <= placeholder.start && placeholder.start < placeholder.end &&
             placeholder.end <= input.length);
        Str whole = str_slice(input, placeholder.start, placeholder.end);
        MUST(str_starts_with(whole, STR("{{")) && str_ends_with(whole, STR("}}")));
        if (placeholder.kind != PLACEHOLDER_VARIABLE && placeholder.kind != PLACEHOLDER_FILE)
            continue;
        MUST(str_find(whole, placeholder.name, 0) != STR_NOT_FOUND);
        MUST(str_starts_with(placeholder.name, template_root_name(placeholder.name)));
        const Value *variable = template_variable(record, placeholder.name);
        if (variable)
            template_add_value(&filled, variable);
    }
    buffer_free(&filled);
}
