// Rewrites an ECMA-262 pattern as a PCRE2 pattern that means the same.
#pragma once

#include "base/buffer.h"

// Returns NULL, or static text that says what is wrong with `source`.
const char *pattern_translate(Str source, Buffer *pcre);
