// URI references (RFC 3986), as far as `$id` and `$ref` need them.
#pragma once

#include "base/str.h"

// Takes the fragment off `*uri`, and gives it without its `#`.
Str uri_take_fragment(Str *uri);
bool uri_is_absolute(Str uri);
// Neither may have a fragment.
Str uri_resolve(Arena *arena, Str base, Str reference);
// Undoes percent escapes. A stray `%` stays.
Str uri_decode(Arena *arena, Str text);

// A relative path is taken from the working folder, and a file under that folder gets a relative path.
Str uri_from_path(Arena *arena, const char *path);
// NULL unless it is a `file:` URI of this machine.
const char *uri_to_path(Arena *arena, Str uri);
