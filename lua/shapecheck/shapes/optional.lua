-- Required properties that may be null become optional, with absent for null.
local shapecheck = require("shapecheck")
local codec = require("shapecheck.schema.codec")
local node = require("shapecheck.schema.node")
local nulls = require("shapecheck.schema.nulls")
local shape = require("shapecheck.schema.shape")

local null = shapecheck.null

local function without_null(property, walk)
    if not walk.result:kinds(property).null then
        return nil
    end
    for _, form in ipairs({ property, walk:look_through(property) }) do
        local stripped = nulls.remove(form)
        local kinds = walk.result:kinds(stripped)
        if next(kinds) and not kinds.null then
            return stripped
        end
    end
end

local function make_optional(schema, walk)
    if not node.is_record(schema) then
        return nil
    end
    local properties, required, freed = shapecheck.object(), node.set_of(schema.required), {}
    for name, property in pairs(schema.properties) do
        local stripped = required[name] and without_null(property, walk)
        if stripped then
            required[name], freed[name] = nil, true
        end
        properties[name] = stripped or property
    end
    if not next(freed) then
        return nil
    end
    return node.with_properties(schema, properties, required),
        codec.between("object", "object", {
            encode = function(value)
                return node.copy(value, function(name)
                    return not (freed[name] and value[name] == null)
                end)
            end,
            decode = function(answer)
                local value = node.copy(answer)
                for name in pairs(freed) do
                    if answer[name] == nil then
                        value[name] = null
                    end
                end
                return codec.in_order(value, properties)
            end,
        })
end

return shape.walked({
    visitor = { leave = make_optional },
    needless = "no property is both required and nullable",
    mapping = "Put null for each absent property that the original requires and allows to be null.",
})
