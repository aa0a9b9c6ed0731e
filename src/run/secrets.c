#include "run/secrets.h"

#include "base/buffer.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define HIDDEN "[redacted]"

// JSON within JSON doubles the backslashes at each level.
enum { LONG_FROM = 8, CLIPPED_FROM = 12, MOST_BACKSLASHES = 8 };

static int longer_first(const void *left, const void *right) {
    size_t left_length = ((const Str *)left)->length, right_length = ((const Str *)right)->length;
    return (left_length < right_length) - (left_length > right_length);
}

Secrets secrets_new(Arena *arena, const StrList *secrets) {
    Secrets sorted = {0};
    for (size_t i = 0; i < secrets->count; i++)
        if (secrets->items[i].length && !str_list_has(&sorted.texts, secrets->items[i]))
            str_list_add(arena, &sorted.texts, secrets->items[i]);
    if (sorted.texts.count)
        qsort(sorted.texts.items, sorted.texts.count, sizeof(Str), longer_first);
    return sorted;
}

static bool has_in_hex(Str text, size_t at, char byte) {
    static const char digits[] = "0123456789abcdef";
    return at + 2 <= text.length &&
           tolower((unsigned char)text.data[at]) == digits[(unsigned char)byte >> 4] &&
           tolower((unsigned char)text.data[at + 1]) == digits[byte & 15];
}

// The length of the escape at `at`, if it spells the byte as JSON or an address may; else 0.
static size_t escape_length(Str text, size_t at, char byte) {
    if (text.data[at] == '%')
        return has_in_hex(text, at + 1, byte) ? 3 : 0;
    size_t end = at;
    while (end < text.length && end - at < MOST_BACKSLASHES && text.data[end] == '\\')
        end++;
    if (end == at || end == text.length)
        return 0;
    if (str_starts_with(str_slice(text, end, text.length), STR("u00")) && has_in_hex(text, end + 3, byte))
        return end + 5 - at;
    const char *plain = "/\"\t\n\r", *letters = "/\"tnr", *found = byte ? strchr(plain, byte) : NULL;
    if (found && text.data[end] == letters[found - plain])
        return end + 1 - at;
    return byte == '\\' ? end - at : 0;
}

static bool is_word_byte(Str text, size_t offset) {
    return offset < text.length && (isalnum((unsigned char)text.data[offset]) || text.data[offset] == '_');
}

// How much of the text at `start` is the secret. A long start of it counts too: messages clip what they
// quote.
static size_t length_at(Str text, size_t start, Str secret, bool escaped) {
    size_t end = start, matched = 0;
    for (; matched < secret.length && end < text.length; matched++) {
        size_t escape = escaped ? escape_length(text, end, secret.data[matched]) : 0;
        if (!escape && text.data[end] != secret.data[matched])
            break;
        end += escape ? escape : 1;
    }
    bool found = matched == secret.length || (matched >= CLIPPED_FROM && !is_word_byte(text, end));
    if (found && secret.length < LONG_FROM)
        found = !is_word_byte(text, start - 1) && !is_word_byte(text, end);
    return found ? end - start : 0;
}

static Str hide_one(Arena *arena, Str text, Str secret) {
    Buffer hidden = {0};
    size_t copied = 0;
    for (size_t at = 0; at < text.length; at++) {
        char byte = text.data[at];
        if (byte != secret.data[0] && byte != '\\' && byte != '%')
            continue;
        size_t as_it_is = length_at(text, at, secret, false), escaped = length_at(text, at, secret, true);
        if (!as_it_is && !escaped)
            continue;
        buffer_add(&hidden, str_slice(text, copied, at));
        buffer_add_text(&hidden, HIDDEN);
        copied = at + (as_it_is > escaped ? as_it_is : escaped);
        at = copied - 1;
    }
    if (!copied)
        return text;
    buffer_add(&hidden, str_slice(text, copied, text.length));
    return buffer_finish(&hidden, arena);
}

Str secrets_hide(Arena *arena, const Secrets *secrets, Str text, bool short_too) {
    for (size_t i = 0; i < secrets->texts.count; i++)
        if (short_too || secrets->texts.items[i].length >= LONG_FROM)
            text = hide_one(arena, text, secrets->texts.items[i]);
    return text;
}

const Value *secrets_hide_within(Arena *arena, const Secrets *secrets, const Value *value, bool short_too) {
    if (value_is(value, VALUE_STRING) || value_is(value, VALUE_NUMBER)) {
        Str hidden = secrets_hide(arena, secrets, value->text, short_too && value->kind == VALUE_STRING);
        return hidden.data == value->text.data ? value : value_string(arena, hidden);
    }
    if (!value_count(value) || !secrets->texts.count)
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
