#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    fuzz_input(&arena, (Str){(const char *)data, size});
    arena_free(&arena);
    return 0;
}
