#include "run/exchange.h"

#include "base/digest.h"
#include "run/pieces.h"

Str exchange_join(Arena *arena, const StoredRun *run, const Value *pieces, bool with_files) {
    const Value *schemas = value_get(stored_run_manifest(run), "schemas");
    return pieces_join(arena, schemas, with_files ? stored_run_folder(run) : NULL, pieces);
}

Str exchange_request(Arena *arena, const StoredRun *run, const Value *exchange, bool with_files) {
    return exchange_join(arena, run, value_get(exchange, "request"), with_files);
}

Str exchange_response(Arena *arena, const Value *exchange) {
    Str text = value_text(value_get(exchange, "response"));
    return text.data ? text : base64_decode(arena, value_text(value_get(exchange, "response_base64")));
}
