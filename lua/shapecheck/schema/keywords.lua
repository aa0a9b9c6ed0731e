-- What each keyword of JSON Schema is. One that is not named here only annotates.
local keywords = {}

---@param words string separated by white space
---@param value? any what each maps to; by default true
---@param into? table
---@return table<string, any>
function keywords.set(words, value, into)
    into = into or {}
    for word in words:gmatch("%S+") do
        into[word] = value or true
    end
    return into
end

local set = keywords.set

---How a keyword holds subschemas. Before 2020-12, `items` may be a list too.
---@type table<string, "one"|"list"|"map">
keywords.holds = set("items additionalItems contains additionalProperties propertyNames", "one")
set("not if then else unevaluatedItems unevaluatedProperties", "one", keywords.holds)
set("allOf anyOf oneOf prefixItems", "list", keywords.holds)
set("properties patternProperties dependentSchemas dependencies $defs definitions", "map", keywords.holds)

---The kind of value that a keyword constrains.
---@type table<string, "object"|"array"|"string"|"number"|"any">
keywords.constrains = set("type enum const $ref $dynamicRef allOf anyOf oneOf not if then else", "any")
set(
    [[properties required additionalProperties patternProperties propertyNames minProperties maxProperties
    dependentRequired dependentSchemas dependencies unevaluatedProperties]],
    "object",
    keywords.constrains
)
set(
    [[items prefixItems additionalItems minItems maxItems uniqueItems contains minContains maxContains
    unevaluatedItems]],
    "array",
    keywords.constrains
)
set("minLength maxLength pattern format", "string", keywords.constrains)
set("minimum maximum exclusiveMinimum exclusiveMaximum multipleOf", "number", keywords.constrains)

---Keywords that take a second look at a value, or at parts of it that other keywords describe.
---@type table<string, true>
keywords.overlapping = set(
    "$ref allOf anyOf oneOf not if then else dependentSchemas contains unevaluatedItems unevaluatedProperties"
)

return keywords
