#include "base/buffer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void reserve(Buffer *buffer, size_t more) {
    if (buffer->data && buffer->capacity - buffer->length > more)
        return;
    size_t needed = buffer->length + more + 1;
    size_t doubled = buffer->capacity < 128 ? 256 : buffer->capacity * 2;
    buffer->capacity = needed > doubled ? needed : doubled;
    buffer->data = memory_resize(buffer->data, buffer->capacity, 1);
}

void buffer_add(Buffer *buffer, Str text) {
    reserve(buffer, text.length);
    if (text.length)
        memcpy(buffer->data + buffer->length, text.data, text.length);
    buffer->length += text.length;
    buffer->data[buffer->length] = '\0';
}

void buffer_add_text(Buffer *buffer, const char *text) {
    buffer_add(buffer, str_from(text));
}

void buffer_add_char(Buffer *buffer, char byte) {
    reserve(buffer, 1);
    buffer->data[buffer->length++] = byte;
    buffer->data[buffer->length] = '\0';
}

void buffer_vformat(Buffer *buffer, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    reserve(buffer, 0);
    size_t room = buffer->capacity - buffer->length;
    int length = vsnprintf(buffer->data + buffer->length, room, format, arguments);
    if (length < 0)
        memory_exhausted();
    if ((size_t)length >= room) {
        reserve(buffer, (size_t)length);
        vsnprintf(buffer->data + buffer->length, (size_t)length + 1, format, again);
    }
    va_end(again);
    buffer->length += (size_t)length;
}

void buffer_format(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(buffer, format, arguments);
    va_end(arguments);
}

void buffer_truncate(Buffer *buffer, size_t length) {
    if (length < buffer->length) {
        buffer->length = length;
        buffer->data[length] = '\0';
    }
}

Str buffer_view(const Buffer *buffer) {
    return buffer->data ? (Str){buffer->data, buffer->length} : STR("");
}

Str buffer_finish(Buffer *buffer, Arena *arena) {
    Str text = str_copy(arena, buffer_view(buffer));
    buffer_free(buffer);
    return text;
}

void buffer_free(Buffer *buffer) {
    free(buffer->data);
    *buffer = (Buffer){0};
}
