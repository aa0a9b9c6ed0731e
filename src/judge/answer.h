// Judging an answer that is strict JSON: the schemas, the way back, `expect`, calls and checks.
#pragma once

#include "judge/ruling.h"

void answer_judge(Ruling *ruling, const Value *answer);

// Keeps what a forgiving reader got, mapped back if it can be, and whether that fits. It may be NULL.
void answer_keep_recovered(Ruling *ruling, const Value *recovered);
