// A seeded random source (SplitMix64) that gives the same numbers on every machine.
#pragma once

#include <stdint.h>

typedef struct Random {
    uint64_t state;
} Random;

uint64_t random_next(Random *random);
// In [0, 1).
double random_fraction(Random *random);
