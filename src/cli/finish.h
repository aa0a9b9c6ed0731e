// The end of a run: its reports, its table on the terminal, and its exit code.
#pragma once

#include "cli/command.h"
#include "run/stored.h"

ExitCode finish_exit_code(StoredRun *run);
// The caller holds the folder's lock. A run that cannot be read, or whose reports cannot be written,
// gives EXIT_UNMEASURED.
ExitCode finish_run(const char *folder, bool quiet);
// The same for a run that is open already.
ExitCode finish_stored_run(StoredRun *run, bool quiet);
// Writes the summary.md that the runs of several suites share.
ExitCode finish_several(const StrList *folders, const char *out);

// The codes rank as they count.
static inline ExitCode finish_graver(ExitCode left, ExitCode right) {
    return left > right ? left : right;
}
