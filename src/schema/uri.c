#include "schema/uri.h"

#include "base/buffer.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Each part keeps its delimiters, so that joining them gives the URI.
typedef struct UriParts {
    Str scheme, authority, path, query;
} UriParts;

static size_t length_before(Str text, size_t from, const char *stops) {
    while (from < text.length && !(text.data[from] && strchr(stops, text.data[from])))
        from++;
    return from;
}

static Str take_start(Str *text, size_t length) {
    Str start = str_slice(*text, 0, length);
    *text = str_slice(*text, length, text->length);
    return start;
}

static UriParts split(Str uri) {
    UriParts parts;
    size_t colon = length_before(uri, 0, ":/?");
    parts.scheme =
        take_start(&uri, colon > 0 && colon < uri.length && uri.data[colon] == ':' ? colon + 1 : 0);
    parts.authority = take_start(&uri, str_starts_with(uri, STR("//")) ? length_before(uri, 2, "/?") : 0);
    parts.path = take_start(&uri, length_before(uri, 0, "?"));
    parts.query = uri;
    return parts;
}

Str uri_take_fragment(Str *uri) {
    Str fragment = *uri;
    *uri = take_start(&fragment, length_before(fragment, 0, "#"));
    return str_slice(fragment, 1, fragment.length);
}

bool uri_is_absolute(Str uri) {
    return split(uri).scheme.length > 0;
}

// Cuts back to just after the last slash, but not before `floor`.
static void drop_last_segment(Buffer *uri, size_t floor) {
    size_t length = uri->length;
    while (length > floor && uri->data[length - 1] != '/')
        length--;
    buffer_truncate(uri, length);
}

// Adds the path without `.` and `..` segments. The URI's own path starts at `floor`.
static void add_segments(Buffer *uri, size_t floor, Str path) {
    while (path.length > 0) {
        Str segment = take_start(&path, length_before(path, 0, "/") + 1);
        if (str_is(segment, "../") || str_is(segment, "..")) {
            if (uri->length > floor + 1) {
                buffer_truncate(uri, uri->length - 1);
                drop_last_segment(uri, floor);
            }
        } else if (!str_is(segment, "./") && !str_is(segment, ".")) {
            buffer_add(uri, segment);
        }
    }
}

Str uri_resolve(Arena *arena, Str base_uri, Str reference_uri) {
    if (reference_uri.length == 0)
        return base_uri;
    UriParts base = split(base_uri), reference = split(reference_uri);
    bool same_host = reference.scheme.length == 0 && reference.authority.length == 0;
    Buffer uri = {0};
    buffer_add(&uri, reference.scheme.length ? reference.scheme : base.scheme);
    buffer_add(&uri, same_host ? base.authority : reference.authority);
    size_t floor = uri.length;
    if (same_host && !str_starts_with(reference.path, STR("/"))) {
        buffer_add(&uri, base.authority.length && !base.path.length ? STR("/") : base.path);
        if (reference.path.length > 0)
            drop_last_segment(&uri, floor);
    }
    add_segments(&uri, floor, reference.path);
    buffer_add(&uri, reference.query);
    return buffer_finish(&uri, arena);
}

Str uri_decode(Arena *arena, Str text) {
    char *decoded = ARENA_ARRAY(arena, char, text.length + 1);
    size_t length = 0;
    for (size_t i = 0; i < text.length; i++) {
        const char *at = text.data + i;
        bool is_escape = at[0] == '%' && i + 2 < text.length && isxdigit((unsigned char)at[1]) &&
                         isxdigit((unsigned char)at[2]);
        decoded[length++] = (char)(is_escape ? strtol((char[]){at[1], at[2], 0}, NULL, 16) : at[0]);
        i += is_escape ? 2 : 0;
    }
    return (Str){decoded, length};
}

// With a slash at its end; just that when it is unknown.
static Str working_folder(Arena *arena) {
    char folder[PATH_MAX];
    return getcwd(folder, sizeof folder) && folder[1] ? str_format(arena, "%s/", folder) : STR("/");
}

Str uri_from_path(Arena *arena, const char *path) {
    Str absolute = str_format(arena, "%s%s", path[0] == '/' ? "" : working_folder(arena).data, path);
    Buffer uri = {0};
    buffer_add_text(&uri, "file://");
    for (const char *at = absolute.data; *at; at++) {
        if (strchr("%#?", *at))
            buffer_format(&uri, "%%%02X", (unsigned)*at);
        else
            buffer_add_char(&uri, *at);
    }
    Str normal = uri_resolve(arena, STR(""), buffer_view(&uri));
    buffer_free(&uri);
    return normal;
}

const char *uri_to_path(Arena *arena, Str uri) {
    UriParts parts = split(uri);
    if (!str_is(parts.scheme, "file:") || parts.authority.length > 2)
        return NULL;
    Str path = uri_decode(arena, parts.path), folder = working_folder(arena);
    return path.data + (folder.length > 1 && str_starts_with(path, folder) ? folder.length : 0);
}
