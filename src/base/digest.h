// Stable names for content, and base64.
#pragma once

#include "base/str.h"

#include <stdint.h>

// The first 128 bits of the SHA-256, as 32 hex digits.
Str digest_hex(Arena *arena, Str bytes);
// Its first 64 bits.
uint64_t digest_number(Str bytes);

Str base64_encode(Arena *arena, Str bytes);
// STR_NONE when the text is not base64.
Str base64_decode(Arena *arena, Str text);
