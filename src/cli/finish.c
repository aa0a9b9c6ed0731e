#include "cli/finish.h"

#include "report/report.h"
#include "stats/figure.h"

static ExitCode exit_code_of(Str status) {
    if (str_is(status, "passed"))
        return EXIT_HELD;
    if (str_is(status, "failed"))
        return EXIT_MISSED;
    return str_is(status, "interrupted") ? EXIT_INTERRUPTED : EXIT_UNMEASURED;
}

ExitCode finish_stored_run(StoredRun *run, bool quiet) {
    Problem problem = {0};
    bool written = report_write_all(run, &problem);
    report_terminal(run, quiet, stdout);
    fflush(stdout);
    return written ? exit_code_of(text_of(stored_run_summary(run), "status"))
                   : command_fail(EXIT_UNMEASURED, &problem);
}

ExitCode finish_run(const char *folder, bool quiet) {
    Problem problem = {0};
    StoredRun *run = stored_run_open(folder, &problem);
    if (!run)
        return command_fail(EXIT_UNMEASURED, &problem);
    ExitCode code = finish_stored_run(run, quiet);
    stored_run_close(run);
    return code;
}
