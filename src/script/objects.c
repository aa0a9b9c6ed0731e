#include "script/objects.h"

#include "script/long_number.h"
#include "script/state.h"

#include <stdlib.h>

// Set in a list of keys once an assignment may have put a key there twice.
enum { TOUCHED = 0 };

// Their addresses are keys in the registry.
static char array_metatable, object_metatable, key_lists;

typedef struct SortKey {
    int type;
    lua_Number number;
    Str text;
    lua_Integer found_at;
} SortKey;

static bool has_metatable(lua_State *lua, int index, const char *metatable) {
    if (!lua_getmetatable(lua, index))
        return false;
    lua_rawgetp(lua, LUA_REGISTRYINDEX, metatable);
    bool same = lua_rawequal(lua, -1, -2);
    lua_pop(lua, 2);
    return same;
}

static void set_metatable(lua_State *lua, const char *metatable) {
    lua_rawgetp(lua, LUA_REGISTRYINDEX, metatable);
    lua_setmetatable(lua, -2);
}

static bool is_array(lua_State *lua, int index) {
    if (lua_rawlen(lua, index) > 0)
        return !has_metatable(lua, index, &object_metatable);
    return has_metatable(lua, index, &array_metatable);
}

bool objects_kind(lua_State *lua, int index, ValueKind *kind) {
    switch (lua_type(lua, index)) {
    case LUA_TSTRING:
        *kind = VALUE_STRING;
        return true;
    case LUA_TTABLE:
        *kind = is_array(lua, index) ? VALUE_ARRAY : VALUE_OBJECT;
        return true;
    case LUA_TBOOLEAN:
        *kind = VALUE_BOOLEAN;
        return true;
    case LUA_TLIGHTUSERDATA:
        *kind = VALUE_NULL;
        return true;
    default:
        *kind = VALUE_NUMBER;
        return lua_type(lua, index) == LUA_TNUMBER || long_number_text(lua, index).data;
    }
}

void objects_push_array(lua_State *lua, int capacity) {
    lua_createtable(lua, capacity, 0);
    set_metatable(lua, &array_metatable);
}

void objects_push_object(lua_State *lua, int capacity) {
    lua_createtable(lua, 0, capacity);
    set_metatable(lua, &object_metatable);
}

void objects_set_keys(lua_State *lua, int object) {
    object = lua_absindex(lua, object);
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &key_lists);
    lua_pushvalue(lua, object);
    lua_pushvalue(lua, -3);
    lua_rawset(lua, -3);
    lua_pop(lua, 2);
}

// Pushes the remembered list, or nil.
static bool push_key_list(lua_State *lua, int table) {
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &key_lists);
    lua_pushvalue(lua, table);
    bool found = lua_rawget(lua, -2) == LUA_TTABLE;
    lua_remove(lua, -2);
    return found;
}

static lua_Integer count_keys(lua_State *lua, int table) {
    lua_Integer count = 0;
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1))
        count++;
    return count;
}

// Whether the table has the key on the top of the stack.
static bool has_key(lua_State *lua, int table) {
    lua_pushvalue(lua, -1);
    bool found = lua_rawget(lua, table) != LUA_TNIL;
    lua_pop(lua, 1);
    return found;
}

static bool list_is_current(lua_State *lua, int table, int list, lua_Integer count) {
    bool current = lua_rawgeti(lua, list, TOUCHED) == LUA_TNIL && (lua_Integer)lua_rawlen(lua, list) == count;
    lua_pop(lua, 1);
    for (lua_Integer i = 1; current && i <= count; i++) {
        lua_rawgeti(lua, list, i);
        current = lua_rawget(lua, table) != LUA_TNIL;
        lua_pop(lua, 1);
    }
    return current;
}

static int compare_keys(const void *left, const void *right) {
    const SortKey *a = left;
    const SortKey *b = right;
    if (a->type != b->type)
        return a->type - b->type;
    return a->type == LUA_TSTRING ? str_compare(a->text, b->text)
                                  : (a->number > b->number) - (a->number < b->number);
}

static SortKey sort_key(lua_State *lua, lua_Integer position) {
    SortKey key = {.type = lua_type(lua, -1), .found_at = position};
    if (key.type == LUA_TSTRING)
        key.text = binding_check_text(lua, -1);
    else
        key.number = key.type == LUA_TBOOLEAN ? lua_toboolean(lua, -1) : lua_tonumber(lua, -1);
    return key;
}

// Fills `keys` from `first` to `count` with the table's keys that are not in `placed` (0 for none).
static void add_sorted_keys(lua_State *lua, int table, int placed, int keys, lua_Integer first,
                            lua_Integer count) {
    size_t wanted = (size_t)(count - first + 1);
    SortKey *sorted = lua_newuserdatauv(lua, wanted * sizeof *sorted, 0);
    lua_createtable(lua, (int)wanted, 0);
    int found = lua_gettop(lua);
    size_t length = 0;
    for (lua_pushnil(lua); length < wanted && lua_next(lua, table);) {
        lua_pop(lua, 1);
        if (placed && has_key(lua, placed))
            continue;
        sorted[length] = sort_key(lua, (lua_Integer)length + 1);
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, found, (lua_Integer)++length);
    }
    // The C library's sort may allocate, so it must not be left by a jump.
    Watchdog *watchdog = &script_of(lua)->watchdog;
    watchdog->in_allocator = true;
    qsort(sorted, length, sizeof *sorted, compare_keys);
    watchdog->in_allocator = false;
    for (size_t i = 0; i < length; i++) {
        lua_rawgeti(lua, found, sorted[i].found_at);
        lua_rawseti(lua, keys, first + (lua_Integer)i);
    }
    lua_settop(lua, found - 2);
}

// Copies the listed keys that the table still has, each at its last place, and returns how many.
static lua_Integer add_listed_keys(lua_State *lua, int table, int list, int placed, int keys) {
    lua_Integer length = (lua_Integer)lua_rawlen(lua, list);
    for (lua_Integer i = 1; i <= length; i++) {
        lua_rawgeti(lua, list, i);
        lua_pushinteger(lua, i);
        lua_rawset(lua, placed);
    }
    lua_Integer added = 0;
    for (lua_Integer i = 1; i <= length; i++) {
        lua_rawgeti(lua, list, i);
        lua_pushvalue(lua, -1);
        lua_rawget(lua, placed);
        bool is_last = lua_tointeger(lua, -1) == i;
        lua_pop(lua, 1);
        if (is_last && has_key(lua, table))
            lua_rawseti(lua, keys, ++added);
        else
            lua_pop(lua, 1);
    }
    return added;
}

lua_Integer objects_push_keys(lua_State *lua, int table) {
    table = lua_absindex(lua, table);
    luaL_checkstack(lua, 10, "too deeply nested");
    lua_Integer count = count_keys(lua, table);
    bool listed = push_key_list(lua, table);
    int list = lua_gettop(lua);
    if (listed && list_is_current(lua, table, list, count))
        return count;

    lua_createtable(lua, (int)count, 0);
    int keys = list + 1;
    int placed = 0;
    lua_Integer added = 0;
    if (listed) {
        lua_createtable(lua, 0, (int)count);
        placed = keys + 1;
        added = add_listed_keys(lua, table, list, placed, keys);
        lua_rawgeti(lua, list, OBJECTS_SHADOWED);
        lua_rawseti(lua, keys, OBJECTS_SHADOWED);
        lua_pushvalue(lua, keys);
        objects_set_keys(lua, table);
    }
    if (added < count)
        add_sorted_keys(lua, table, placed, keys, added + 1, count);
    lua_copy(lua, keys, list);
    lua_settop(lua, list);
    return count;
}

// The upvalues are the table, its keys, their count when the loop began, and the position.
static int next_in_order(lua_State *lua) {
    lua_Integer count = lua_tointeger(lua, lua_upvalueindex(3));
    for (lua_Integer at = lua_tointeger(lua, lua_upvalueindex(4)) + 1; at <= count; at++) {
        lua_rawgeti(lua, lua_upvalueindex(2), at);
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL) {
            lua_pushinteger(lua, at);
            lua_replace(lua, lua_upvalueindex(4));
            return 2;
        }
        lua_pop(lua, 2);
    }
    lua_pushnil(lua);
    return 1;
}

int objects_pairs(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 1);
    lua_pushinteger(lua, objects_push_keys(lua, 1));
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, next_in_order, 4);
    return 1;
}

// Adds the key at index 2 and the value at index 3 to the object at index 1.
static int add_member(lua_State *lua) {
    if (lua_isnil(lua, 3))
        return 0;
    luaL_argcheck(lua, lua_type(lua, 2) == LUA_TSTRING, 2, "the keys of a JSON object are strings");
    if (!push_key_list(lua, 1)) {
        objects_push_keys(lua, 1);
        lua_pushvalue(lua, -1);
        objects_set_keys(lua, 1);
    }
    lua_pushvalue(lua, 2);
    lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
    lua_pushboolean(lua, true);
    lua_rawseti(lua, -2, TOUCHED);
    lua_settop(lua, 3);
    lua_rawset(lua, 1);
    return 0;
}

static int new_object(lua_State *lua) {
    int count = lua_gettop(lua);
    objects_push_object(lua, count / 2);
    lua_createtable(lua, count / 2, 0);
    lua_Integer length = 0;
    for (int i = 1; i <= count; i += 2) {
        luaL_argexpected(lua, lua_type(lua, i) == LUA_TSTRING, i,
                         "a key (the form is key, value, key, value)");
        luaL_argcheck(lua, i < count, i, "this key has no value");
        if (lua_isnil(lua, i + 1))
            continue;
        lua_pushvalue(lua, i);
        luaL_argcheck(lua, !has_key(lua, count + 1), i, "this key is given twice");
        lua_rawseti(lua, count + 2, ++length);
        lua_pushvalue(lua, i);
        lua_pushvalue(lua, i + 1);
        lua_rawset(lua, count + 1);
    }
    objects_set_keys(lua, count + 1);
    return 1;
}

static int new_array(lua_State *lua) {
    if (lua_isnoneornil(lua, 1)) {
        objects_push_array(lua, 0);
        return 1;
    }
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 1);
    set_metatable(lua, &array_metatable);
    return 1;
}

static int json_type(lua_State *lua) {
    static const char *const names[] = {"null", "boolean", "number", "string", "array", "object"};
    ValueKind kind;
    lua_pushstring(lua, objects_kind(lua, 1, &kind) ? names[kind] : NULL);
    return 1;
}

static int list_keys(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_Integer count = objects_push_keys(lua, 1);
    objects_push_array(lua, (int)count);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(lua, -2, i);
        lua_rawseti(lua, -2, i);
    }
    return 1;
}

static int null_to_string(lua_State *lua) {
    lua_pushliteral(lua, "null");
    return 1;
}

static void push_table_with(lua_State *lua, const char *name, lua_CFunction function) {
    lua_newtable(lua);
    lua_pushcfunction(lua, function);
    lua_setfield(lua, -2, name);
}

void objects_open(lua_State *lua, int module) {
    static const luaL_Reg functions[] = {
        {"object", new_object}, {"array", new_array}, {"type", json_type}, {"keys", list_keys}, {NULL, NULL},
    };
    lua_newtable(lua);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &array_metatable);
    push_table_with(lua, "__newindex", add_member);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &object_metatable);

    lua_newtable(lua);
    lua_newtable(lua);
    lua_pushliteral(lua, "k");
    lua_setfield(lua, -2, "__mode");
    lua_setmetatable(lua, -2);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &key_lists);

    // Null is the only light userdata, so their shared metatable can name it in messages.
    lua_pushlightuserdata(lua, NULL);
    push_table_with(lua, "__tostring", null_to_string);
    lua_pushliteral(lua, "null");
    lua_setfield(lua, -2, "__name");
    lua_setmetatable(lua, -2);
    lua_setfield(lua, module, "null");

    lua_pushvalue(lua, module);
    luaL_setfuncs(lua, functions, 0);
    lua_pop(lua, 1);
}
