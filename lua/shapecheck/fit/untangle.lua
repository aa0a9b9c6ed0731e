-- Restates a subschema as one thing: a reference, a union, or keywords of its own.
local shapecheck = require("shapecheck")
local Document = require("shapecheck.schema.document")
local Walk = require("shapecheck.schema.walk")
local keywords = require("shapecheck.schema.keywords")
local merge = require("shapecheck.fit.merge")
local node = require("shapecheck.schema.node")

local object, array = shapecheck.object, shapecheck.array

local COMBINING = keywords.set("$ref allOf anyOf oneOf")

---All that a value must fit at once.
---@class Conjunction
---@field base table|false the plain keywords, merged
---@field unions {keyword: string, branches: Json[]}[]
---@field lossy? boolean
---@field seen table<string, true> definitions that are in it already

---@param into Conjunction
local function conjoin(walk, schema, into)
    walk:spend(1)
    if type(schema) ~= "table" or not into.base then
        into.base = schema and into.base
        return into
    end
    local lossy
    into.base, lossy = merge(
        into.base --[[@as table]],
        node.copy(schema, function(keyword)
            return not COMBINING[keyword]
        end)
    )
    into.lossy = into.lossy or lossy
    for _, keyword in ipairs({ "anyOf", "oneOf" }) do
        into.unions[#into.unions + 1] = schema[keyword] and { keyword = keyword, branches = schema[keyword] }
    end
    local name = Document.target(schema)
    if name and not into.seen[name] then
        into.seen[name] = true
        conjoin(walk, walk.source.definitions[name], into)
    end
    for _, part in ipairs(schema.allOf or {}) do
        conjoin(walk, part, into)
    end
    return into
end

local function conjunction_of(walk, schema)
    return conjoin(walk, schema, { base = object(), unions = {}, seen = {} })
end

-- Closing the object would shut out the properties that only a condition declares.
local function declare_conditional(walk, base)
    local conditions, mentions = { base["then"] or true, base["else"] or true }, object()
    for _, condition in pairs(base.dependentSchemas or {}) do
        conditions[#conditions + 1] = condition
    end
    for _, condition in ipairs(conditions) do
        for name, property in pairs((conjunction_of(walk, condition).base or {}).properties or {}) do
            if (base.properties or {})[name] == nil then
                mentions[name] = mentions[name] or array()
                table.insert(mentions[name], property)
            end
        end
    end
    if node.is_empty(mentions) or base.additionalProperties ~= nil then
        return base
    end
    local properties = node.copy(base.properties)
    for name, schemas in pairs(mentions) do
        properties[name] = #schemas == 1 and schemas[1] or object("anyOf", schemas)
    end
    return node.with(base, "properties", properties)
end

local function distribute(base, unions)
    local shared, first, branches = node.constraints(base), unions[1], array()
    if node.is_empty(shared) and #unions == 1 then
        return node.with(base, first.keyword, first.branches)
    end
    for index, branch in ipairs(first.branches) do
        local parts = array({ shared, branch })
        for other = 2, #unions do
            parts[#parts + 1] = object(unions[other].keyword, unions[other].branches)
        end
        branches[index] = object("allOf", parts)
    end
    return node.with(node.annotations(base), first.keyword, branches)
end

local function split_unions(fitting, base, unions)
    local structural = {}
    for _, choice in ipairs(unions) do
        if base.properties and Walk.asks_presence({ [choice.keyword] = choice.branches }) then
            base = fitting:set_aside(node.with(base, choice.keyword, choice.branches), { choice.keyword })
        else
            structural[#structural + 1] = choice
        end
    end
    if #structural > 1 or (structural[1] and not node.has_only(base)) then
        fitting:note("union-siblings", "same", "the keywords beside the union go into each branch")
    end
    return structural[1] and distribute(base, structural) or base
end

local function settle_reference(fitting, schema)
    local name = Document.target(schema) --[[@as string]]
    if #shapecheck.keys(schema) == 1 or not fitting.dialect.ref_siblings then
        return schema
    elseif fitting.walk.source:is_recursive(name) then
        fitting:note(
            "ref-siblings",
            "same",
            "the reference goes into an `anyOf` of its own, away from its siblings"
        )
        return node.with(schema, "$ref", nil, "anyOf", array({ object("$ref", schema["$ref"]) }))
    end
end

-- `allOf` of one says no more than its member, and unwrapping it keeps a reference a reference.
local function unwrap(fitting, schema)
    while
        schema
        and schema.allOf
        and #schema.allOf == 1
        and schema.allOf[1]
        and node.has_only(schema, { allOf = true })
    do
        fitting:note("all-of", "same", "`allOf` is merged into one schema")
        schema = merge(node.annotations(schema), node.copy(schema.allOf[1]))
    end
    return schema
end

---@param fitting Fitting
---@param tangled table
---@return table|false
return function(fitting, tangled)
    local schema = unwrap(fitting, tangled)
    if not schema then
        return false
    end
    local settled = schema["$ref"]
        and node.has_only(schema, { ["$ref"] = true })
        and settle_reference(fitting, schema)
    if settled then
        return settled
    end
    local whole = conjunction_of(fitting.walk, schema)
    local effect = whole.lossy and "widens" or "same"
    if schema["$ref"] then
        fitting:note(
            "ref-siblings",
            effect,
            "the definition takes the place of the reference, which had siblings"
        )
    elseif schema.allOf and fitting.walk.source.origins[schema] then
        fitting:note("all-of", effect, "`allOf` is merged into one schema")
    elseif whole.lossy then
        fitting:note("all-of", effect, "of two constraints that cannot be merged, the first stays")
    end
    local base = whole.base
    if base and fitting.dialect.open_objects then
        base = declare_conditional(fitting.walk, base)
    end
    return base and split_unions(fitting, base, whole.unions)
end
