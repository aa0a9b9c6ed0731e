-- What a second pass of fitting trades away to get under a dialect's limits. A field that may be missing
-- can be optional or nullable, so room under one of those limits pays for the other.
local measure = require("shapecheck.lint.measure")

---@class Savings
---@field long_enums boolean move them into descriptions
---@field private optional integer room under the limit; negative when over it
---@field private unions integer the same
local Savings = {}
Savings.__index = Savings

---@param schema? Json what the first pass gave; nil for the first pass, which trades nothing
---@param dialect Dialect
---@return Savings
function Savings.new(schema, dialect)
    local counts, room = schema and measure.all(schema) or {}, {}
    for _, limit in ipairs(schema and dialect.limits or {}) do
        if limit.stance == "rejected" then
            room[limit.measure] = limit.most - counts[limit.measure]
        end
    end
    local long_enums = math.min(room.enum_values or 0, room.enum_characters or 0, room.characters or 0) < 0
    return setmetatable(
        { optional = room.optional or 0, unions = room.unions or 0, long_enums = long_enums },
        Savings
    )
end

---Whether to make an optional property required and nullable.
---@param property Json
---@param nullable boolean
---@return boolean
function Savings:trade_optional(property, nullable)
    local cost = (nullable or measure.is_union(property)) and 0 or 1
    if self.optional >= 0 or cost > math.max(self.unions, 0) then
        return false
    end
    self.optional, self.unions = self.optional + 1, self.unions - cost
    return true
end

---@return boolean
function Savings:needs_unions()
    return self.unions < 0
end

---Whether to make a nullable property optional, in its form without null.
---@param property Json
---@param stripped Json
---@param required boolean
---@return boolean
function Savings:trade_union(property, stripped, required)
    local cost = required and 1 or 0
    local saves = measure.is_union(property) and not measure.is_union(stripped)
    if self.unions >= 0 or not saves or cost > math.max(self.optional, 0) then
        return false
    end
    self.optional, self.unions = self.optional - cost, self.unions + 1
    return true
end

return Savings
