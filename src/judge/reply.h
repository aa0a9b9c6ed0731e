// A provider's reply as its route read it. lua/shapecheck/meta/route.lua describes each field.
#pragma once

#include "data/value.h"

#define ANSWER_TOOL "answer"

typedef enum Finish {
    FINISH_COMPLETE,
    FINISH_TOOL_CALL,
    FINISH_PAUSED,
    FINISH_TRUNCATED,
    FINISH_REFUSED,
    FINISH_FILTERED,
    FINISH_MISS,
    FINISH_REJECTED,
    FINISH_ERROR,
} Finish;

typedef struct ToolCall {
    Str id, name;
    Str arguments; // JSON text as it came, valid or not
} ToolCall;

// NaN where the provider reported nothing.
typedef struct Usage {
    double input, output, cached, reasoning;
} Usage;

typedef struct ReplyError {
    Str cause, message;
    bool retry, throttled, stop;
    double after; // seconds; NaN when the body names no delay
} ReplyError;

// Points into the value that it was read from.
typedef struct Reply {
    Finish finish;
    Str raw_finish, text, refusal, reasoning, model;
    ToolCall *calls;
    size_t call_count;
    Usage usage;
    const Value *turn;
    ReplyError error;
} Reply;

// A record that no route should return becomes an error with the cause "script".
Reply reply_from_value(Arena *arena, const Value *record);
// A reply that never came.
Reply reply_from_failure(Str cause, Str message);
