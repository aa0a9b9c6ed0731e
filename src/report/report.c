#include "report/report.h"

#include "base/file.h"
#include "data/json.h"
#include "report/ship.h"

static void report_summary(StoredRun *run, FILE *stream) {
    Buffer text = {0};
    json_write_pretty(&text, stored_run_summary(run));
    buffer_add_char(&text, '\n');
    fwrite(text.data, 1, text.length, stream);
    buffer_free(&text);
}

static const struct {
    const char *name;
    void (*write)(StoredRun *run, FILE *stream);
} report_files[] = {
    {"summary.json", report_summary}, {"junit.xml", report_junit},  {"summary.md", report_markdown},
    {"cells.csv", report_csv},        {"report.html", report_html},
};

bool report_write_all(StoredRun *run, Problem *problem) {
    Arena arena = {0};
    bool written = true;
    for (size_t index = 0; written && index < COUNT_OF(report_files); index++) {
        AtomicFile file;
        written = atomic_file_open(&file, path_join(&arena, stored_run_folder(run), report_files[index].name),
                                   problem);
        if (written) {
            report_files[index].write(run, file.stream);
            written = atomic_file_commit(&file, problem);
        }
    }
    arena_free(&arena);
    return written && ship_write(run, problem);
}
