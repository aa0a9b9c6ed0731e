// shapecheck.random.
#include "script/state.h"

#include "base/digest.h"
#include "base/random.h"

static int draw(lua_State *lua) {
    Random *random = lua_touserdata(lua, lua_upvalueindex(1));
    int count = lua_gettop(lua);
    if (count == 0) {
        lua_pushnumber(lua, random_fraction(random));
        return 1;
    }
    lua_Integer low = count > 1 ? luaL_checkinteger(lua, 1) : 1;
    lua_Integer high = luaL_checkinteger(lua, count > 1 ? 2 : 1);
    luaL_argcheck(lua, low <= high, count, "the interval is empty");
    uint64_t choices = (uint64_t)high - (uint64_t)low + 1;
    uint64_t bits = random_next(random);
    uint64_t chosen = (uint64_t)low + (choices ? bits % choices : bits);
    lua_pushinteger(lua, (lua_Integer)chosen);
    return 1;
}

static int new_source(lua_State *lua) {
    Str text = lua_type(lua, 1) == LUA_TSTRING ? binding_check_text(lua, 1) : STR_NONE;
    uint64_t seed = text.data ? 0 : (uint64_t)luaL_checkinteger(lua, 1);
    binding_enter(lua);
    if (text.data)
        seed = digest_number(text);
    *(Random *)lua_newuserdatauv(lua, sizeof(Random), 0) = (Random){seed};
    lua_pushcclosure(lua, draw, 1);
    return binding_leave(lua, 1);
}

void bind_random(lua_State *lua, int module) {
    lua_pushcfunction(lua, new_source);
    lua_setfield(lua, module, "random");
}
