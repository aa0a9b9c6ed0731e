-- Tests that several dialects make of a keyword's value.
local keywords = require("shapecheck.schema.keywords")
local node = require("shapecheck.schema.node")

local tests = {}

---@param names string
---@param stance Stance
---@return DialectTest
function tests.formats(names, stance)
    local known = keywords.set(names)
    return {
        accepts = function(format)
            return known[format] == true
        end,
        only = "as " .. names:gsub(" ", ", "),
        stance = stance,
    }
end

---The same, but any format may stand on a number, as `int64` does.
---@param names string
---@param stance Stance
---@return DialectTest
function tests.string_formats(names, stance)
    local test = tests.formats(names, stance)
    local is_known = test.accepts
    test.accepts = function(format, schema)
        return is_known(format, schema) or node.is(schema, "integer") or (node.is(schema, "number"))
    end
    return test
end

---@param stance Stance
---@return DialectTest
function tests.scalar(stance)
    return {
        accepts = function(value)
            return type(value) ~= "table"
        end,
        only = "with no object or array in it",
        stance = stance,
    }
end

---@param stance Stance
---@return DialectTest
function tests.scalars(stance)
    local test = tests.scalar(stance)
    test.accepts = function(values)
        for _, value in ipairs(values) do
            if type(value) == "table" then
                return false
            end
        end
        return true
    end
    return test
end

return tests
