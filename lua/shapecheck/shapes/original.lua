-- The schema as it was written.
---@type ShapeFunction
return function(schema)
    return { schema = schema }
end
