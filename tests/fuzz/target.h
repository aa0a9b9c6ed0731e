// A target gives one input to a reader, and aborts when something that must always hold does not.
// It is linked with libFuzzer, or with mutate.c.
#pragma once

#include "base/str.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define MUST(condition)                                                                                      \
    ((condition) ? (void)0                                                                                   \
                 : (fprintf(stderr, "%s:%d: not so: %s\n", __FILE__, __LINE__, #condition), abort()))

// Each target defines this. The input is not followed by a NUL.
void fuzz_input(Arena *arena, Str input);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
