#include "base/random.h"

uint64_t random_next(Random *random) {
    uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

double random_fraction(Random *random) {
    return (double)(random_next(random) >> 11) * 0x1p-53;
}
