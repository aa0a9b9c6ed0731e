// Runs a target on seeded mutations of its seeds, with any compiler: PROGRAM ROUNDS SEED_FILE...
// The inputs are the same on every machine. The last one is kept as PROGRAM.input if it fails.
#include "target.h"

#include "base/file.h"
#include "base/random.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { MOST_EDITS = 4, LONGEST_PIECE = 24 };

static size_t below(Random *random, size_t limit) {
    return limit ? random_next(random) % limit : 0;
}

// Replaces a stretch with nothing, with any byte, or with a piece of some seed.
static Str edit(Arena *arena, Random *random, Str text, const StrList *seeds) {
    size_t start = below(random, text.length + 1), removed = below(random, 2) * below(random, LONGEST_PIECE);
    Str donor = seeds->items[below(random, seeds->count)];
    size_t from = below(random, donor.length);
    Buffer edited = {0};
    buffer_add(&edited, str_slice(text, 0, start));
    switch (below(random, 4)) {
    case 0:
        break;
    case 1:
        buffer_add_char(&edited, (char)below(random, 256));
        break;
    case 2:
        buffer_add(&edited, str_slice(donor, from, from + 1));
        removed = 1;
        break;
    default:
        buffer_add(&edited, str_slice(donor, from, from + below(random, LONGEST_PIECE)));
    }
    buffer_add(&edited, str_slice(text, start + removed, text.length));
    return buffer_finish(&edited, arena);
}

static void run(int record, Str input) {
    MUST(pwrite(record, input.data, input.length, 0) == (ssize_t)input.length);
    MUST(ftruncate(record, (off_t)input.length) == 0);
    // A block of the exact size, so that the sanitizer sees a read past the end.
    uint8_t *exact = memory_new(input.length, 1);
    memcpy(exact, input.data, input.length);
    LLVMFuzzerTestOneInput(exact, input.length);
    free(exact);
}

int main(int count, char **words) {
    MUST(count > 2);
    Arena arena = {0}, round_arena = {0};
    const char *record_path = str_format(&arena, "%s.input", words[0]).data;
    int record = open(record_path, O_WRONLY | O_CREAT, 0600);
    MUST(record >= 0);
    StrList seeds = {0};
    for (int i = 2; i < count; i++) {
        Problem problem = {0};
        Str seed;
        MUST(file_read(&arena, words[i], SPAN_NONE, &seed, &problem));
        str_list_add(&arena, &seeds, seed);
        run(record, seed);
    }
    Random random = {1};
    long rounds = strtol(words[1], NULL, 10);
    for (long round = 0; round < rounds; round++) {
        Str input = seeds.items[below(&random, seeds.count)];
        for (size_t edits = 1 + below(&random, 2) * below(&random, MOST_EDITS); edits > 0; edits--)
            input = edit(&round_arena, &random, input, &seeds);
        run(record, input);
        arena_reset(&round_arena);
    }
    printf("%s: %zu seeds and %ld mutations held\n", words[0], seeds.count, rounds);
    close(record);
    unlink(record_path);
    arena_free(&round_arena);
    arena_free(&arena);
    return 0;
}
