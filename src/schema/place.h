// What a schema says about one place in a value, through references, unions and `allOf`.
// Places are made on demand in the schema's arena, so that Arena must not have moved. NULL is a place
// about which nothing is said, and may be passed.
#pragma once

#include "schema/schema.h"

typedef struct SchemaPlace SchemaPlace;

const SchemaPlace *schema_place_root(const Schema *schema);
const SchemaPlace *schema_place_member(const SchemaPlace *place, Str key);
const SchemaPlace *schema_place_item(const SchemaPlace *place, size_t index);
// The place with only the branches of its unions and conditions that this value takes.
const SchemaPlace *schema_place_narrow(const SchemaPlace *place, const Value *value);

// Whether the place's types, enums or constants name this kind. A place that names none names no kind.
bool schema_place_names(const SchemaPlace *place, ValueKind kind);
// Adds the keys that `properties` declares there, each once.
void schema_place_keys(const SchemaPlace *place, Arena *arena, StrList *keys);
// NULL when it has none.
const Value *schema_place_default(const SchemaPlace *place);

// Whether every object's declared keys come in the order of its `properties`.
bool schema_keys_in_order(const Schema *schema, const Value *value);
