-- Moves enums, bounds and patterns into descriptions. They are still checked on the way back.
local keywords = require("shapecheck.schema.keywords")
local node = require("shapecheck.schema.node")
local shape = require("shapecheck.schema.shape")
local union = require("shapecheck.schema.union")

local MOVED = keywords.set([[enum pattern minimum maximum exclusiveMinimum exclusiveMaximum multipleOf
  minLength maxLength minItems maxItems minProperties maxProperties]])

local function relax(schema)
    local remarks, relaxed = {}, node.copy(schema)
    for keyword, value in pairs(node.constraints(schema)) do
        if MOVED[keyword] then
            remarks[#remarks + 1], relaxed[keyword] = node.spell(keyword, value), nil
        end
    end
    if #remarks == 0 then
        return nil
    elseif schema.enum and #schema.enum > 0 then
        relaxed.type = node.type_value(node.types(schema))
    end
    return node.remark(relaxed, table.concat(remarks, ", "))
end

return shape.walked({
    visitor = function(document)
        local discriminators = union.discriminators(document)
        return {
            enter = function(schema)
                return schema, discriminators[schema]
            end,
            leave = function(schema, _, entered)
                return not discriminators[entered] and relax(schema) or nil
            end,
        }
    end,
    needless = "no enum, bound or pattern can be moved",
})
