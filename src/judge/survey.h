// What a text holds when it is not one JSON text: JSON among words, fences and think blocks.
// One pass over the text, which builds no value.
#pragma once

#include "base/str.h"

// A whole JSON value within the text.
typedef struct Find {
    Str json;
    bool fenced;
} Find;

enum { SURVEY_FINDS_KEPT = 8 };

typedef struct Survey {
    Find last[SURVEY_FINDS_KEPT]; // a ring: find number `n` is at `n % SURVEY_FINDS_KEPT`
    size_t find_count;
    Find longest;

    Str words;         // what follows the last think block; the whole text when there is none
    bool has_words;    // there are words outside the JSON and the think blocks
    bool has_think;    // nothing within a think block is ever found
    bool unclosed;     // the text ends within JSON, or in a fence that holds nothing yet
    const char *fault; // why the first broken JSON is broken; NULL when there is none
    size_t fault_offset;
} Survey;

// Without `wants_array`, brackets such as a citation's `[1]` are taken as words.
Survey survey_text(Str text, bool wants_array);

// Whether the model at least began an answer in JSON.
bool survey_saw_json(const Survey *survey);

// How many bytes at the end of the text are white space or one piece over and over, when that is so
// many that the model was evidently stuck; else 0.
size_t survey_runaway(Str text);
