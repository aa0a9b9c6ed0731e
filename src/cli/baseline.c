// `shapecheck baseline`: a run's per-case scores, as a file to commit.
#include "run/baseline.h"
#include "base/file.h"
#include "cli/command.h"
#include "data/json.h"
#include "run/baseline_format.h"

#include <sys/stat.h>

static const Option baseline_options[] = {
    {"out", "FILE", "the file to write or replace; by default standard output"},
    {NULL},
};

static void warn_of_gaps(Arena *arena, const Value *baseline) {
    Scoreboard board;
    if (!baseline_to_board(arena, baseline, &board) && !scoreboard_is_measured(&board))
        fputs("warning: this run is partial or has too many errors, and what it did not measure will not be "
              "compared\n",
              stderr);
}

static ExitCode save(Arena *arena, const char *path, Str text) {
    Problem problem = {0};
    struct stat status;
    // Replacing is a rename, which would take the place of a device or a pipe.
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        problem_record(&problem, SPAN_NONE, "`--out` takes a file, and %s is not one", path);
        return command_fail(EXIT_MISTAKE, &problem);
    }
    bool saved = folder_make(path_folder(arena, path), &problem) && file_replace(path, text, &problem);
    return saved ? EXIT_HELD : command_fail(EXIT_UNMEASURED, &problem);
}

static ExitCode baseline_run(const Arguments *arguments) {
    Problem problem = {0};
    const Value *baseline = baseline_load(arguments->arena, arguments->operands.items[0].data, &problem);
    if (!baseline)
        return command_fail(EXIT_MISTAKE, &problem);
    warn_of_gaps(arguments->arena, baseline);
    Buffer text = {0};
    json_write_pretty(&text, baseline);
    buffer_add_char(&text, '\n');
    const char *out = argument_text(arguments, "out");
    ExitCode code = EXIT_HELD;
    if (out && !str_is(str_from(out), "-"))
        code = save(arguments->arena, out, buffer_view(&text));
    else
        fwrite(text.data, 1, text.length, stdout);
    buffer_free(&text);
    return code;
}

const Command baseline_command = {
    .name = "baseline",
    .operands = "RUN",
    .summary = "save a run's per-case scores, to commit and compare later runs with",
    .examples = "shapecheck baseline reports/nightly --out baseline.json\n"
                "shapecheck run suite.yaml --baseline baseline.json\n",
    .options = baseline_options,
    .fewest_operands = 1,
    .most_operands = 1,
    .run = baseline_run,
};
