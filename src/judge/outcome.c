#include "judge/outcome.h"

const char *const outcome_names[OUTCOME_COUNT] = {
    "error", "rejected", "refused", "truncated", "malformed", "violation", "wrong", "pass",
};
