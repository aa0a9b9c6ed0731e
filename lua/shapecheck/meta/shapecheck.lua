---@meta shapecheck

---A JSON value: `shapecheck.null`, a boolean, a number, a string, an array or an object.
---
---Arrays and objects are ordinary tables. An object that came from JSON or from `shapecheck.object`
---remembers the order of its keys, and `pairs` follows it. A plain table is an array if it has items
---and otherwise an object, with its keys in sorted order. A number that neither a Lua integer nor a
---float can hold keeps its digits, and acts as a float, except that `==` takes it for no Lua number.
---@alias Json any

---@class SchemaError
---@field path string JSON pointer into the value
---@field keyword string
---@field message string
---@field folded string the path with array indexes as `*`

---@class Validator
---@field validate fun(self: Validator, value: Json): boolean, SchemaError[]

---@class Regex
---@field test fun(self: Regex, text: string): boolean
---@field match fun(self: Regex, text: string): ... the groups, or the whole match if there is none; or nil

---@class shapecheck
---@field null lightuserdata JSON's null, which a table can hold
local shapecheck = {}

---An object with its keys in the order given: `object("type", "string", "minLength", 1)`.
---A nil value is left out. Keys assigned later go last.
---@param ... any key, value, key, value
---@return table<string, Json>
function shapecheck.object(...) end

---Marks a table as an array, so that it is `[]` when empty.
---@generic T: table
---@param items? T
---@return T
function shapecheck.array(items) end

---@param value any
---@return "null"|"boolean"|"number"|"string"|"array"|"object"|nil
function shapecheck.type(value) end

---An object's keys, in order.
---@param object table
---@return string[]
function shapecheck.keys(object) end

---A deep copy.
---@generic T
---@param value T
---@return T
function shapecheck.copy(value) end

---Deep equality as JSON Schema has it: key order is ignored, and 1 equals 1.0.
---@param left Json
---@param right Json
---@return boolean
function shapecheck.equal(left, right) end

shapecheck.json = {}

---@param value Json
---@param pretty? boolean
---@return string
function shapecheck.json.encode(value, pretty) end

---Strict JSON. Of a repeated key the last value shows, and encoding gives all of them back.
---@param text string
---@return Json value nil when the text is not JSON
---@return string? reason
function shapecheck.json.decode(text) end

---Compiles a schema once, for many values. Its references must stay within it.
---@param schema Json
---@param options? {formats: boolean} `formats = false` stops asserting `format`
---@return Validator? validator nil for a broken schema
---@return string? reason
function shapecheck.compile(schema, options) end

---Raises an error for a broken schema, and when a pattern runs out of budget.
---@param schema Json
---@param value Json
---@return boolean valid
---@return SchemaError[] errors
function shapecheck.validate(schema, value) end

---A regular expression, with the meaning that it has in a schema. Raises an error for a broken one.
---@param pattern string
---@return Regex
function shapecheck.regex(pattern) end

---The bytes of a file under the suite's folder.
---@param path string
---@return string? bytes
---@return string? reason
function shapecheck.read(path) end

---A source that works like `math.random`, and gives the same numbers for a seed on every machine.
---@param seed integer|string
---@return fun(low?: integer, high?: integer): number
function shapecheck.random(seed) end

return shapecheck
