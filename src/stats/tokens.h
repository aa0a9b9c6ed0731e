// Truncation advice: how a cell's replies stand to their token cap.
#pragma once

#include "stats/scoreboard.h"

// A cell's `tokens` in the summary.
Value *tokens_advise(Arena *arena, const Scoreboard *board, const BoardCell *cell);
