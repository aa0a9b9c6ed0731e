#include "run/secrets.h"

#include "data/json.h"

#include <ctype.h>
#include <string.h>

#define HIDDEN "[redacted]"

enum { LONG_FROM = 8, CLIPPED_FROM = 12 };

static void add_spelling(Arena *arena, Secrets *secrets, Str spelling) {
    if (!spelling.length || str_list_has(&secrets->spellings, spelling))
        return;
    // Longest first, since one secret may hold another.
    str_list_add(arena, &secrets->spellings, str_copy(arena, spelling));
    Str *items = secrets->spellings.items;
    for (size_t i = secrets->spellings.count - 1; i > 0 && items[i].length > items[i - 1].length; i--) {
        Str shorter = items[i - 1];
        items[i - 1] = items[i];
        items[i] = shorter;
    }
}

// JSON writers differ in what they escape beyond the necessary, and an address escapes more still.
static void add_escaped(Arena *arena, Secrets *secrets, Str secret) {
    Buffer json = {0};
    Buffer slashed = {0};
    Buffer percent = {0};
    json_write_string(&json, secret);
    Str inner = str_slice(buffer_view(&json), 1, json.length - 1);
    for (size_t i = 0; i < inner.length; i++)
        buffer_format(&slashed, "%s%c", inner.data[i] == '/' ? "\\" : "", inner.data[i]);
    for (size_t i = 0; i < secret.length; i++) {
        unsigned char byte = (unsigned char)secret.data[i];
        buffer_format(&percent, isalnum(byte) || strchr("-._~", byte) ? "%c" : "%%%02X", byte);
    }
    add_spelling(arena, secrets, inner);
    add_spelling(arena, secrets, buffer_view(&slashed));
    add_spelling(arena, secrets, buffer_view(&percent));
    buffer_free(&json);
    buffer_free(&slashed);
    buffer_free(&percent);
}

Secrets secrets_new(Arena *arena, const StrList *secrets) {
    Secrets spelled = {0};
    for (size_t i = 0; i < secrets->count; i++) {
        add_spelling(arena, &spelled, secrets->items[i]);
        add_escaped(arena, &spelled, secrets->items[i]);
    }
    return spelled;
}

static bool is_word_byte(Str text, size_t offset) {
    return offset < text.length && (isalnum((unsigned char)text.data[offset]) || text.data[offset] == '_');
}

// How much of the text at `start` is the secret. A long start of it counts too: messages clip what they
// quote.
static size_t length_at(Str text, size_t start, Str secret) {
    size_t length = 0;
    while (length < secret.length && start + length < text.length &&
           text.data[start + length] == secret.data[length])
        length++;
    if (secret.length < LONG_FROM)
        return is_word_byte(text, start - 1) || is_word_byte(text, start + length) ? 0 : length;
    return length == secret.length || !is_word_byte(text, start + length) ? length : 0;
}

static Str hide_one(Arena *arena, Str text, Str secret) {
    Buffer hidden = {0};
    size_t copied = 0;
    for (size_t at = 0; (at = str_find(text, str_slice(secret, 0, CLIPPED_FROM), at)) != STR_NOT_FOUND;) {
        size_t length = length_at(text, at, secret);
        if (length) {
            buffer_add(&hidden, str_slice(text, copied, at));
            buffer_add_text(&hidden, HIDDEN);
            copied = at + length;
        }
        at += length ? length : 1;
    }
    if (!copied)
        return text;
    buffer_add(&hidden, str_slice(text, copied, text.length));
    return buffer_finish(&hidden, arena);
}

Str secrets_hide(Arena *arena, const Secrets *secrets, Str text, bool short_too) {
    for (size_t i = 0; i < secrets->spellings.count; i++)
        if (short_too || secrets->spellings.items[i].length >= LONG_FROM)
            text = hide_one(arena, text, secrets->spellings.items[i]);
    return text;
}

const Value *secrets_hide_within(Arena *arena, const Secrets *secrets, const Value *value, bool short_too) {
    if (value_is(value, VALUE_STRING) || value_is(value, VALUE_NUMBER)) {
        Str hidden = secrets_hide(arena, secrets, value->text, short_too && value->kind == VALUE_STRING);
        return hidden.data == value->text.data ? value : value_string(arena, hidden);
    }
    if (!value_count(value) || !secrets->spellings.count)
        return value;
    Value *copy = value_container(arena, value->kind, value->count);
    bool changed = false;
    for (size_t i = 0; i < value->count; i++) {
        Member old = value->kind == VALUE_OBJECT ? value->members[i] : (Member){.value = value->items[i]};
        Member hidden = {secrets_hide(arena, secrets, old.key, false),
                         secrets_hide_within(arena, secrets, old.value, short_too)};
        changed = changed || hidden.value != old.value || hidden.key.data != old.key.data;
        if (value->kind == VALUE_OBJECT)
            value_append(arena, copy, hidden);
        else
            value_push(arena, copy, hidden.value);
    }
    return changed ? copy : value;
}
