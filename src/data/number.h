// Exact arithmetic on the spellings of JSON numbers, of any length.
#pragma once

#include "base/str.h"

// Whether the text is one JSON number.
bool number_is_valid(Str text);
// Negative, zero or positive.
int number_compare(Str left, Str right);
// True for `1.0` and `1e3` too.
bool number_is_integer(Str number);
// `divisor` must be above zero.
bool number_is_multiple(Str number, Str divisor);
// Whether |left - right| <= tolerance.
bool number_is_within(Str left, Str right, Str tolerance);

enum { NUMBER_SPELLING_SIZE = 32 };
// The shortest spelling that reads back as the same finite double, written into `space`.
Str number_spell(double number, char space[NUMBER_SPELLING_SIZE]);
Str number_spell_integer(long long number, char space[NUMBER_SPELLING_SIZE]);
