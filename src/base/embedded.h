// Files compiled into the binary, by their path in the source tree.
#pragma once

#include "base/str.h"

typedef struct EmbeddedFile {
    const char *path;
    Str text;
} EmbeddedFile;

// Written by the build, sorted by path.
extern const EmbeddedFile embedded_files[];
extern const size_t embedded_file_count;

// STR_NONE when there is no such file.
Str embedded_find(const char *path);
