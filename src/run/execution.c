#include "run/execution.h"

#include "base/clock.h"
#include "base/file.h"
#include "data/json.h"
#include "run/baseline.h"
#include "run/manifest.h"

static const char *const ending_names[] = {NULL, "max-cost", "interrupted", "write-failed"};

static void close_recording(void *context) {
    Recording *recording = context;
    if (recording->run)
        stored_run_close(recording->run);
    if (recording->reused)
        stored_run_close(recording->reused);
    recording->run = recording->reused = NULL;
}

// A run that stopped under `--reuse` has yet to take the rest of those replies. If they are gone, they
// are sent for.
static void reopen_reused(Execution *execution, const Value *stored) {
    const Value *folder = value_get(stored, "reuse_of");
    if (!value_is(folder, VALUE_STRING))
        return;
    value_set(execution->arena, execution->manifest, "reuse_of", value_copy(execution->arena, folder));
    Problem ignored = {0};
    execution->recording.reused = stored_run_open(folder->text.data, &ignored);
}

static bool open_recording(Execution *execution, Problem *problem) {
    Arena *arena = execution->arena;
    const ExecutionOptions *options = &execution->options;
    bool resumes = options->recording_use == RECORDING_RESUME;
    // A job that always resumes must also work the first time.
    if (!options->recording || (resumes && !file_exists(path_join(arena, options->recording, "run.json"))))
        return true;
    if (!resumes && run_folder_is_same(options->recording, options->folder)) {
        problem_record(problem, SPAN_NONE, "%s cannot be both the recording and `--out`", options->folder);
        return problem_hint(problem, "`--resume` works on a run in its own folder");
    }
    execution->recording = (Recording){stored_run_open(options->recording, problem), options->recording_use};
    if (!execution->recording.run)
        return false;
    arena_defer(arena, close_recording, &execution->recording);
    if (!resumes) {
        const char *key = options->recording_use == RECORDING_REPLAY ? "replay_of" : "reuse_of";
        value_set(arena, execution->manifest, key, value_cstring(arena, options->recording));
        return true;
    }
    const Value *stored = stored_run_manifest(execution->recording.run);
    reopen_reused(execution, stored);
    value_set(arena, execution->manifest, "started", value_copy(arena, value_get(stored, "started")));
    return manifest_check_same_plan(arena, stored, execution->manifest, problem);
}

static bool load_baseline(Execution *execution, Problem *problem) {
    if (!execution->options.baseline)
        return true;
    execution->baseline = baseline_load(execution->arena, execution->options.baseline, problem);
    return execution->baseline && baseline_check_overlap(execution->baseline, execution->manifest, problem);
}

Execution *execution_prepare(Arena *arena, const Plan *plan, const ExecutionOptions *options,
                             Problem *problem) {
    Execution *execution = ARENA_NEW(arena, Execution);
    *execution = (Execution){.arena = arena, .plan = plan, .options = *options};
    execution->secrets = secrets_new(arena, &plan->suite->secrets);
    execution->manifest = manifest_build(arena, plan, &execution->secrets);
    Value *command = value_array(arena);
    for (size_t i = 0; i < options->command->count; i++) {
        // How the program was found says nothing to a reader on another machine.
        Str word = i == 0 ? STR("shapecheck") : options->command->items[i];
        value_push(arena, command,
                   value_string(arena, secrets_hide(arena, &execution->secrets, word, false)));
    }
    value_set(arena, execution->manifest, "command", command);
    return open_recording(execution, problem) && load_baseline(execution, problem) ? execution : NULL;
}

static bool store_attachment(const char *run_folder, const Attachment *attachment, Problem *problem) {
    Arena arena = {0};
    const char *folder = path_join(&arena, run_folder, "files");
    const char *path = path_join(&arena, folder, attachment->digest.data);
    Str bytes;
    bool stored = file_exists(path) || (folder_make(folder, problem) &&
                                        file_read(&arena, attachment->path, SPAN_NONE, &bytes, problem) &&
                                        file_replace(path, bytes, problem));
    arena_free(&arena);
    return stored;
}

static bool write_plan(const Execution *execution, Problem *problem) {
    Arena *arena = execution->arena;
    const Plan *plan = execution->plan;
    const char *folder = execution->options.folder;
    if (!manifest_write(folder, execution->manifest, problem))
        return false;
    for (size_t i = 0; i < plan->case_count; i++) {
        const Case *test_case = plan->cases[i].test_case;
        for (size_t j = 0; j < test_case->file_count && plan_case_is_in_shard(plan, i); j++)
            if (!store_attachment(folder, test_case->files[j], problem))
                return false;
    }
    return !execution->baseline || file_replace(path_join(arena, folder, "baseline.json"),
                                                json_pretty_text(arena, execution->baseline), problem);
}

Ending execution_run(Execution *execution, Budget *budget, Observer observer,
                     const volatile sig_atomic_t *interruptions, Problem *problem) {
    Arena *arena = execution->arena;
    const char *folder = execution->options.folder;
    SampleLog *log = write_plan(execution, problem) ? log_open(arena, folder, problem) : NULL;
    if (!log)
        return ENDING_WRITE_FAILED;
    off_t kept_length = log->length;
    Sending sending = {execution->plan, &execution->secrets, execution->recording, log, budget,
                       observer,        interruptions};
    Ending ending = sender_run(&sending, problem);
    close_recording(&execution->recording);

    if (ending != ENDING_WRITE_FAILED && kept_length > 0 && !log_compact(folder, problem))
        ending = ENDING_WRITE_FAILED;
    value_set(arena, execution->manifest, "finished",
              value_string(arena, clock_format(arena, CLOCK_ISO_8601)));
    value_set(arena, execution->manifest, "stopped", value_cstring(arena, ending_names[ending]));
    // After a failed write, the first failure is the one to report.
    Problem later = {0};
    bool written =
        manifest_write(folder, execution->manifest, ending == ENDING_WRITE_FAILED ? &later : problem);
    return written ? ending : ENDING_WRITE_FAILED;
}
