// JSON's arrays, objects and null in Lua.
//
// Both are ordinary tables, told apart by their metatables. An object's keys are listed in a weak side
// table, so that neither `#` nor `next` shows them.
#pragma once

#include "data/value.h"

#include <lua.h>

// Beside its keys, a list may hold at this index the earlier members of repeated keys: key, value, ...
enum { OBJECTS_SHADOWED = -1 };

// False for what JSON has no kind for.
bool objects_kind(lua_State *lua, int index, ValueKind *kind);

void objects_push_array(lua_State *lua, int capacity);
void objects_push_object(lua_State *lua, int capacity);
// Pops a list of the object's keys, each once, and keeps it as their order.
void objects_set_keys(lua_State *lua, int object);

// Pushes a list of any table's keys, which the caller must not change, and returns their count. Keys
// with no remembered order come last: numbers, then strings, each sorted.
lua_Integer objects_push_keys(lua_State *lua, int table);
// `pairs`, in that order.
int objects_pairs(lua_State *lua);
