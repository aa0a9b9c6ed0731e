// Checks text against the RFC 8259 grammar, which cJSON does not, and prepares it for cJSON.
#pragma once

#include "data/json.h"

// Where a value or a key stands in the text.
typedef struct JsonToken {
    uint32_t offset, length;
    uint32_t count; // of an array's items or an object's members
} JsonToken;

// The owner frees `copy` and `tokens`.
typedef struct JsonTranscript {
    // The text with nothing that cJSON would lose: each number is `0`, `\u0000` is the bytes C0 80, and
    // a lone surrogate is WTF-8. Valid UTF-8 holds neither sequence.
    Buffer copy;
    JsonToken *tokens; // in document order
    size_t count, capacity;
} JsonTranscript;

typedef struct JsonScanOptions {
    int deepest;
    bool allow_rest;      // text may follow the value
    const char *last_key; // end the outermost object before this key; or NULL
} JsonScanOptions;

// `transcript` may be NULL.
JsonResult json_scan(Str text, JsonScanOptions options, JsonTranscript *transcript);

// Moves `*offset` past a number, or to where it goes wrong.
bool json_scan_number(Str text, size_t *offset);
