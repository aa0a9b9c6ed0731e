// Telling a refusal by its words. A heuristic: docs/outcomes.md gives its error rates.
#pragma once

#include "judge/judge.h"

bool refusal_is_worded(const RefusalPhrases *phrases, Str text, bool was_cut);
