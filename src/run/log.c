#include "run/log.h"

#include "base/file.h"
#include "run/stored.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define LOG_NAME "samples.jsonl"

static bool refuse(const SampleLog *log, Problem *problem) {
    return problem_set(problem, SPAN_NONE, "cannot write %s: %s", log->path, strerror(errno));
}

static void close_log(void *context) {
    close(((SampleLog *)context)->file);
}

// Where the last line feed ends, or -1.
static off_t whole_length(int file) {
    char chunk[4096];
    off_t end = lseek(file, 0, SEEK_END);
    while (end > 0) {
        size_t size = end < (off_t)sizeof chunk ? (size_t)end : sizeof chunk;
        if (pread(file, chunk, size, end - (off_t)size) != (ssize_t)size)
            return -1;
        for (; size > 0; size--, end--)
            if (chunk[size - 1] == '\n')
                return end;
    }
    return end;
}

SampleLog *log_open(Arena *arena, const char *folder, Problem *problem) {
    SampleLog *log = ARENA_NEW(arena, SampleLog);
    log->path = path_join(arena, folder, LOG_NAME);
    log->file = open(log->path, O_RDWR | O_CREAT | O_APPEND, 0666);
    if (log->file >= 0) {
        arena_defer(arena, close_log, log);
        log->length = whole_length(log->file);
    }
    bool opened = log->file >= 0 && log->length >= 0 && ftruncate(log->file, log->length) == 0;
    return opened || refuse(log, problem) ? log : NULL;
}

bool log_append(SampleLog *log, Str line, Problem *problem) {
    for (size_t done = 0; done < line.length;) {
        ssize_t written = write(log->file, line.data + done, line.length - done);
        if (written < 0 && errno != EINTR) {
            refuse(log, problem);
            // If this fails too, readers drop the torn line.
            (void)!ftruncate(log->file, log->length);
            return false;
        }
        done += written > 0 ? (size_t)written : 0;
    }
    log->length += (off_t)line.length;
    return true;
}

bool log_compact(const char *folder, Problem *problem) {
    Arena arena = {0};
    AtomicFile file;
    StoredRun *run = stored_run_open(folder, problem);
    bool done = run && atomic_file_open(&file, path_join(&arena, folder, LOG_NAME), problem);
    if (done && !stored_run_copy_samples(run, file.stream)) {
        done = problem_set(problem, SPAN_NONE, "cannot rewrite %s, which stays as it is", file.path);
        atomic_file_abandon(&file);
    } else if (done) {
        done = atomic_file_commit(&file, problem);
    }
    if (run)
        stored_run_close(run);
    arena_free(&arena);
    return done;
}
