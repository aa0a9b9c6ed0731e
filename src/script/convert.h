// Values into and out of Lua, with nothing lost. Both run between binding_enter and binding_leave.
#pragma once

#include "data/value.h"

#include <lua.h>

// NULL becomes nil.
void convert_to_lua(lua_State *lua, const Value *value);
// Raises an error, naming the place, for what JSON cannot hold.
Value *convert_from_lua(lua_State *lua, int index, Arena *arena);
