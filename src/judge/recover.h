// The value that a forgiving reader would take from an answer. It never mends syntax.
#pragma once

#include "judge/survey.h"
#include "schema/schema.h"

// The last find that fits the schema, else the longest; NULL when there is none.
const Value *recover_from_survey(Arena *arena, const Survey *survey, const Schema *schema, Find *chosen);

// Of each repeated key the last value stays, and a string that holds JSON where the schema wants an object
// or an array is read. Returns `value` itself when there is nothing to mend.
const Value *recover_value(Arena *arena, const Value *value, const Schema *schema);
