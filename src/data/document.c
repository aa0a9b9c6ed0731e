#include "data/document.h"

#include "base/file.h"
#include "data/json.h"
#include "data/yaml.h"

#include <string.h>

const Value *document_load(Arena *arena, const char *path, const char *encoding, Span wanted_at,
                           Problem *problem) {
    const Source *source = source_read(arena, path, encoding, wanted_at, problem);
    if (!source)
        return NULL;
    // libyaml refuses some valid JSON, so JSON never goes through it.
    if (path_has_extension(path, ".json") || strcmp(path, "-") == 0)
        return json_parse_source(arena, (Span){source, 0, (uint32_t)source->text.length}, problem);
    return yaml_load(arena, source, problem);
}
