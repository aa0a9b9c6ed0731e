// `shapecheck report`: a run's reports again, or the shards of a run as one.
#include "base/file.h"
#include "cli/finish.h"
#include "run/folder.h"
#include "run/merge.h"
#include "stats/figure.h"

static const Option report_options[] = {
    {"out", "DIR", "where the merged run goes; by default reports/<suite>-<time>"},
    {"overwrite", NULL, "replace a run that is in that folder"},
    {"quiet", NULL, "print only what explains an exit code other than 0"},
    {NULL},
};

static ExitCode rebuild(const Arguments *arguments, const char *folder) {
    Problem problem = {0};
    // Claiming would make a folder that is not there.
    if (file_exists(path_join(arguments->arena, folder, "run.json")) &&
        !run_folder_claim(arguments->arena, folder, FOLDER_EXISTING, &problem))
        return command_fail(EXIT_MISTAKE, &problem);
    StoredRun *run = stored_run_open(folder, &problem);
    if (!run)
        return command_fail(EXIT_MISTAKE, &problem);
    ExitCode code = finish_stored_run(run, argument_flag(arguments, "quiet"));
    stored_run_close(run);
    return code;
}

static bool check_is_no_input(const StrList *folders, const char *out, Problem *problem) {
    for (size_t index = 0; index < folders->count; index++)
        if (run_folder_is_same(folders->items[index].data, out))
            return problem_set(problem, SPAN_NONE, "`--out %s` is one of the runs to merge", out);
    return true;
}

// Sets `*out` when it is NULL.
static ExitCode merge(const Arguments *arguments, Arena *scratch, const char **out) {
    Problem problem = {0};
    const StrList *folders = &arguments->operands;
    const Value *manifest = merge_plan(scratch, folders, &problem);
    if (!manifest)
        return command_fail(EXIT_MISTAKE, &problem);
    if (!*out)
        *out = run_folder_default(arguments->arena, text_of(value_get(manifest, "suite"), "name"));
    FolderUse use = argument_flag(arguments, "overwrite") ? FOLDER_OVERWRITE : FOLDER_NEW;
    if (!check_is_no_input(folders, *out, &problem) ||
        !run_folder_claim(arguments->arena, *out, use, &problem))
        return command_fail(EXIT_MISTAKE, &problem);
    return merge_write(folders, manifest, *out, &problem) ? EXIT_HELD
                                                          : command_fail(EXIT_UNMEASURED, &problem);
}

static ExitCode report_run(const Arguments *arguments) {
    const char *first = arguments->operands.items[0].data, *out = argument_text(arguments, "out");
    if (arguments->operands.count == 1 && (!out || run_folder_is_same(first, out)))
        return rebuild(arguments, first);
    Arena scratch = {0};
    ExitCode code = merge(arguments, &scratch, &out);
    arena_free(&scratch);
    return code == EXIT_HELD ? finish_run(out, argument_flag(arguments, "quiet")) : code;
}

const Command report_command = {
    .name = "report",
    .operands = "RUN...",
    .summary = "rebuild a run's reports, or merge the shards of a run and apply its gates",
    .examples = "shapecheck report reports/nightly\n"
                "shapecheck report shards/* --out reports/merged\n",
    .options = report_options,
    .fewest_operands = 1,
    .run = report_run,
};
