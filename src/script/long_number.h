// Numbers that neither a Lua integer nor a float can hold. They keep their digits, and act as floats.
#pragma once

#include "base/str.h"

#include <lua.h>

// Pushes a JSON number as an integer or a float when that loses nothing, and else as a long number.
void long_number_push(lua_State *lua, Str spelling);
// STR_NONE unless the value is a long number.
Str long_number_text(lua_State *lua, int index);
