#include "base/embedded.h"

#include <string.h>

Str embedded_find(const char *path) {
    for (size_t i = 0; i < embedded_file_count; i++)
        if (!strcmp(embedded_files[i].path, path))
            return embedded_files[i].text;
    return STR_NONE;
}
