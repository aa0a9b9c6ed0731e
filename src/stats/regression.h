// The test of a regression: an exact sign-flip test on per-case changes, and Holm's correction.
// A change is positive for a case that got worse.
#pragma once

#include <stddef.h>

#define REGRESSION_ALPHA 0.01

// The chance of a total this bad or worse, were each change as likely to have gone the other way.
double regression_p(const double *changes, size_t count);
// Replaces each p by the least level at which Holm's method rejects it.
void regression_adjust(double *p_values, size_t count);
// The smallest worsening that a test at `alpha` would catch about four times in five, given the noise in
// these changes. NaN when that is more than `room`, which is how far the rate can still move.
double regression_detectable(const double *changes, size_t count, double alpha, double room);
