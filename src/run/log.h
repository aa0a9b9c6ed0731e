// Appending to samples.jsonl. Each line is handed to the system at once, so a crash loses none.
#pragma once

#include "base/problem.h"

#include <sys/types.h>

typedef struct SampleLog {
    const char *path;
    int file;
    off_t length; // of the whole lines
} SampleLog;

// Keeps the whole lines that are there already. The file stays open as long as the arena lives.
SampleLog *log_open(Arena *arena, const char *folder, Problem *problem);
// `line` ends in a line feed. A failure leaves the file as it was.
bool log_append(SampleLog *log, Str line, Problem *problem);

// Replaces the log of a run that was resumed with one that has a single line for each sample.
bool log_compact(const char *folder, Problem *problem);
