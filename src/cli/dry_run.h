// `--dry-run`: what would be sent, and the most that it could cost.
#pragma once

#include "run/execution.h"

// Fails when a script cannot build a request.
bool dry_run_print(const Execution *execution, Problem *problem);
