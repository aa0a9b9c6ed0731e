// The text of a gate, `METRIC >= VALUE` or `METRIC <= VALUE`, taken apart.
#pragma once

#include "stats/metric.h"

typedef struct Requirement {
    const Metric *metric;
    bool at_most;
    double bound; // a rate from 0 to 1, and a time in milliseconds
} Requirement;

bool requirement_read(const Value *text, Requirement *requirement, Problem *problem);
// False for NaN.
bool requirement_holds(const Requirement *requirement, double figure);
