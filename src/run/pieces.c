#include "run/pieces.h"

#include "base/digest.h"
#include "base/file.h"
#include "data/json.h"

// Text that is stored once, and what a piece says in its place.
typedef struct Shared {
    Str text;
    const char *kind;
    Str id;
    bool quoted;
} Shared;

typedef struct Splitter {
    Arena *arena;
    Shared *shared;
    size_t count, capacity;
    Value *pieces;
} Splitter;

// Anything shorter is no longer than the piece that would name it.
enum { SHORTEST_SHARED = 64 };

static void share(Splitter *splitter, Shared shared) {
    if (shared.text.length < SHORTEST_SHARED)
        return;
    splitter->shared =
        arena_grow(splitter->arena, splitter->shared, splitter->count, &splitter->capacity, sizeof shared);
    splitter->shared[splitter->count++] = shared;
}

static void share_schema(Splitter *splitter, const SentSchema *schema) {
    share(splitter, (Shared){schema->variant->text, "schema", schema->id, false});
    share(splitter, (Shared){schema->quoted, "schema", schema->id, true});
}

// The prompt holds the case's files in their order.
static void share_files(Splitter *splitter, const Asking *asking) {
    const Value *messages = value_get(asking->prompt, "messages");
    size_t next = 0;
    for (size_t i = 0; i < value_count(messages); i++) {
        const Value *files = value_get(value_at(messages, i), "files");
        for (size_t j = 0; j < value_count(files) && next < asking->test_case->file_count; j++) {
            Str data = value_text(value_get(value_at(files, j), "data"));
            share(splitter, (Shared){data, "file", asking->test_case->files[next++]->digest, false});
        }
    }
}

static const Value *piece_for(Arena *arena, const Shared *shared) {
    Value *piece = value_object(arena);
    value_set(arena, piece, shared->kind, value_string(arena, shared->id));
    if (shared->quoted)
        value_set(arena, piece, "quoted", value_boolean(arena, true));
    return piece;
}

static void split(Splitter *splitter, Str text, size_t level) {
    if (level == splitter->count || text.length < SHORTEST_SHARED) {
        if (text.length)
            value_push(splitter->arena, splitter->pieces, value_string(splitter->arena, text));
        return;
    }
    const Shared *shared = &splitter->shared[level];
    for (size_t at; (at = str_find(text, shared->text, 0)) != STR_NOT_FOUND;) {
        split(splitter, str_slice(text, 0, at), level + 1);
        value_push(splitter->arena, splitter->pieces, piece_for(splitter->arena, shared));
        text = str_slice(text, at + shared->text.length, text.length);
    }
    split(splitter, text, level + 1);
}

const Value *pieces_split(Arena *arena, const Asking *asking, Str text) {
    Splitter splitter = {.arena = arena, .pieces = value_array(arena)};
    share_files(&splitter, asking);
    share_schema(&splitter, asking->schema);
    for (size_t i = 0; i < asking->cell->suite->tool_count; i++)
        share_schema(&splitter, asking->cell->tools[i].parameters);
    split(&splitter, text, 0);
    return splitter.pieces;
}

static void add_schema(Arena *arena, Buffer *text, const Value *schema, bool quoted) {
    if (!quoted) {
        json_write(text, schema);
        return;
    }
    Str string = json_text(arena, value_string(arena, json_text(arena, schema)));
    buffer_add(text, str_slice(string, 1, string.length - 1));
}

static void add_file(Arena *arena, Buffer *text, const char *folder, Str digest) {
    const char *name = path_join(arena, "files", path_slug(arena, digest));
    Problem ignored;
    Str bytes;
    if (folder && file_read(arena, path_join(arena, folder, name), SPAN_NONE, &bytes, &ignored))
        buffer_add(text, base64_encode(arena, bytes));
    else
        buffer_format(text, "<base64 of %s>", name);
}

Str pieces_join(Arena *arena, const Value *schemas, const char *folder, const Value *pieces) {
    if (!value_is(pieces, VALUE_ARRAY))
        return value_text(pieces);
    Buffer text = {0};
    for (size_t i = 0; i < pieces->count; i++) {
        const Value *piece = pieces->items[i];
        Str schema = value_text(value_get(piece, "schema"));
        Str file = value_text(value_get(piece, "file"));
        if (schema.data)
            add_schema(arena, &text, value_find(schemas, schema), value_is_true(value_get(piece, "quoted")));
        else if (file.data)
            add_file(arena, &text, folder, file);
        else
            buffer_add(&text, value_text(piece));
    }
    return buffer_finish(&text, arena);
}
