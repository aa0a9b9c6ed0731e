// A growing string. A zeroed Buffer is empty and ready; its owner calls buffer_free or buffer_finish.
#pragma once

#include "base/str.h"

#include <stdarg.h>

typedef struct Buffer {
    char *data; // ends in a NUL once anything was added
    size_t length, capacity;
} Buffer;

void buffer_add(Buffer *buffer, Str text);
void buffer_add_text(Buffer *buffer, const char *text);
void buffer_add_char(Buffer *buffer, char byte);
void buffer_format(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
void buffer_vformat(Buffer *buffer, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));
void buffer_truncate(Buffer *buffer, size_t length);

// Valid until the buffer next changes.
Str buffer_view(const Buffer *buffer);
// Moves the text into the arena, and frees the buffer.
Str buffer_finish(Buffer *buffer, Arena *arena);
void buffer_free(Buffer *buffer);
