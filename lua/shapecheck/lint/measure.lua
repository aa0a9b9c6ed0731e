-- The sizes that providers limit. A definition counts once, however often it is used.
local shapecheck = require("shapecheck")
local Document = require("shapecheck.schema.document")
local node = require("shapecheck.schema.node")

local measure = {}

---What each measure counts, for messages.
---@type table<Measure, string>
measure.units = {
    properties = "properties",
    depth = "levels of nested objects",
    enum_values = "enum values",
    characters = "characters in names, enums and constants",
    enum_characters = "characters in one enum of more than 250 values",
    optional = "optional properties",
    unions = "properties of a union type",
}

measure.LONG_ENUM = 250

local function length(value)
    local text = type(value) == "string" and value or shapecheck.json.encode(value)
    return utf8.len(text, 1, -1, true) or #text
end

---@param schema Json
---@return boolean
function measure.is_union(schema)
    return type(schema) == "table"
        and (schema.anyOf ~= nil or schema.oneOf ~= nil or type(schema.type) == "table")
end

local function add_counts(schema, counts)
    if type(schema) ~= "table" then
        return
    end
    local required, characters = node.set_of(schema.required), 0
    for _, value in ipairs(node.values(schema) or {}) do
        characters = characters + length(value)
    end
    counts.characters, counts.enum_values =
        counts.characters + characters, counts.enum_values + #(schema.enum or {})
    if #(schema.enum or {}) > measure.LONG_ENUM then
        counts.enum_characters = math.max(counts.enum_characters, characters)
    end
    node.each(schema, function(child, keyword, key)
        if keyword == "properties" then
            counts.properties = counts.properties + 1
            counts.optional = counts.optional + (required[key] and 0 or 1)
            counts.unions = counts.unions + (measure.is_union(child) and 1 or 0)
        end
        if keyword == "properties" or keyword == "$defs" or keyword == "definitions" then
            counts.characters = counts.characters + length(key)
        end
        add_counts(child, counts)
    end)
end

---Levels of objects within objects, through references. Recursion adds nothing.
---@param document Document
---@return integer
function measure.depth(document)
    local known = {}
    local function levels(schema)
        local name, deepest = Document.target(schema), 0
        if name and not known[name] then
            known[name] = 0
            known[name] = levels(document.definitions[name])
        end
        local own = type(schema) == "table" and (schema.properties or node.is(schema, "object")) and 1 or 0
        node.each(schema, function(child, keyword)
            local beside = keyword == "anyOf" or keyword == "oneOf" or keyword == "allOf"
            deepest = math.max(deepest, levels(child) + (beside and 0 or own))
        end)
        return math.max(deepest, own, name and known[name] or 0)
    end
    return levels(document.root)
end

---@param schema Json
---@param document? Document the same schema; without it the depth is 0
---@return table<Measure, integer>
function measure.all(schema, document)
    local counts =
        { properties = 0, enum_values = 0, characters = 0, enum_characters = 0, optional = 0, unions = 0 }
    add_counts(schema, counts)
    counts.depth = document and measure.depth(document) or 0
    return counts
end

return measure
