#include "script/long_number.h"

#include "data/number.h"
#include "script/state.h"

#include <lualib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LONG_NUMBER "long number"

// Pushes the number as Lua reads it, and says whether that is still the same number.
static bool push_native(lua_State *lua, Str spelling) {
    if (!lua_stringtonumber(lua, spelling.data)) {
        lua_pushnil(lua);
        return false;
    }
    if (lua_isinteger(lua, -1))
        return true;
    char space[NUMBER_SPELLING_SIZE];
    double number = lua_tonumber(lua, -1);
    return strpbrk(spelling.data, ".eE") && isfinite(number) &&
           number_compare(spelling, number_spell(number, space)) == 0;
}

void long_number_push(lua_State *lua, Str spelling) {
    if (push_native(lua, spelling))
        return;
    lua_pop(lua, 1);
    memcpy(lua_newuserdatauv(lua, spelling.length + 1, 0), spelling.data, spelling.length + 1);
    luaL_setmetatable(lua, LONG_NUMBER);
}

Str long_number_text(lua_State *lua, int index) {
    return str_from(luaL_testudata(lua, index, LONG_NUMBER));
}

static double operand(lua_State *lua, int index) {
    Str text = long_number_text(lua, index);
    return text.data ? strtod(text.data, NULL) : luaL_checknumber(lua, index);
}

static int calculate(lua_State *lua) {
    int operation = (int)lua_tointeger(lua, lua_upvalueindex(1));
    lua_pushnumber(lua, operand(lua, 1));
    lua_pushnumber(lua, operand(lua, 2));
    lua_arith(lua, operation);
    return 1;
}

static int compare(lua_State *lua) {
    int operation = (int)lua_tointeger(lua, lua_upvalueindex(1));
    Str left = long_number_text(lua, 1);
    Str right = long_number_text(lua, 2);
    bool exact = left.data && right.data;
    if (!exact && operation == LUA_OPEQ)
        return 0;
    lua_pushnumber(lua, exact ? number_compare(left, right) : operand(lua, 1));
    lua_pushnumber(lua, exact ? 0 : operand(lua, 2));
    lua_pushboolean(lua, lua_compare(lua, -2, -1, operation));
    return 1;
}

static int to_string(lua_State *lua) {
    binding_push_text(lua, long_number_text(lua, 1));
    return 1;
}

static int concatenate(lua_State *lua) {
    luaL_tolstring(lua, 1, NULL);
    luaL_tolstring(lua, 2, NULL);
    lua_concat(lua, 2);
    return 1;
}

static int call_with_floats(lua_State *lua) {
    for (int i = lua_gettop(lua); i > 0; i--) {
        if (long_number_text(lua, i).data) {
            lua_pushnumber(lua, operand(lua, i));
            lua_replace(lua, i);
        }
    }
    return sandbox_call_original(lua);
}

// As text, `%s` shows every digit and `%f` still takes it.
static int call_with_digits(lua_State *lua) {
    for (int i = lua_gettop(lua); i > 0; i--) {
        if (long_number_text(lua, i).data) {
            binding_push_text(lua, long_number_text(lua, i));
            lua_replace(lua, i);
        }
    }
    return sandbox_call_original(lua);
}

// A model that writes a third as 0.33333333333333333 must not make a check throw.
static void teach_libraries(lua_State *lua) {
    static const char *const math_functions[] = {"abs",  "acos",  "asin",      "atan", "ceil", "cos",
                                                 "exp",  "floor", "fmod",      "log",  "modf", "sin",
                                                 "sqrt", "tan",   "tointeger", "type", "deg",  "rad"};
    for (size_t i = 0; i < COUNT_OF(math_functions); i++)
        sandbox_replace(lua, LUA_MATHLIBNAME, math_functions[i], call_with_floats);
    sandbox_replace(lua, LUA_GNAME, "tonumber", call_with_floats);
    sandbox_replace(lua, LUA_GNAME, "type", call_with_floats);
    sandbox_replace(lua, LUA_STRLIBNAME, "format", call_with_digits);
}

void long_numbers_open(lua_State *lua) {
    static const struct {
        const char *name;
        lua_CFunction function;
        int operation;
    } methods[] = {
        {"__add", calculate, LUA_OPADD}, {"__sub", calculate, LUA_OPSUB},   {"__mul", calculate, LUA_OPMUL},
        {"__div", calculate, LUA_OPDIV}, {"__idiv", calculate, LUA_OPIDIV}, {"__mod", calculate, LUA_OPMOD},
        {"__pow", calculate, LUA_OPPOW}, {"__unm", calculate, LUA_OPUNM},   {"__eq", compare, LUA_OPEQ},
        {"__lt", compare, LUA_OPLT},     {"__le", compare, LUA_OPLE},       {"__tostring", to_string},
        {"__concat", concatenate},
    };
    luaL_newmetatable(lua, LONG_NUMBER);
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        lua_pushinteger(lua, methods[i].operation);
        lua_pushcclosure(lua, methods[i].function, 1);
        lua_setfield(lua, -2, methods[i].name);
    }
    lua_pop(lua, 1);
    teach_libraries(lua);
}
