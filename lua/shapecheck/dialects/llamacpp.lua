-- llama.cpp compiles a schema to a grammar, and skips without a word what it cannot express.
local set = require("shapecheck.schema.keywords").set

local integer_bound = {
    accepts = function(_, schema)
        local types = require("shapecheck.schema.node").set_of(
            type(schema.type) == "table" and schema.type or { schema.type }
        )
        return types.integer == true and not types.number
    end,
    only = "on integers",
    stance = "ignored",
}

---@type Dialect
return {
    title = "llama.cpp",
    date = "2026-12-25",
    sources = { "https://github.com/ggml-org/llama.cpp/blob/master/grammars/README.md" },
    keywords = set(
        "multipleOf minProperties maxProperties propertyNames dependentRequired unevaluatedItems unevaluatedProperties",
        "unconfirmed",
        set(
            "uniqueItems contains minContains maxContains not if then else dependentSchemas dependencies patternProperties",
            "ignored"
        )
    ),
    narrower = {
        minimum = integer_bound,
        maximum = integer_bound,
        exclusiveMinimum = integer_bound,
        exclusiveMaximum = integer_bound,
        pattern = {
            accepts = function(pattern)
                return pattern:find("^%^.*%$$") ~= nil
            end,
            only = "that starts with `^` and ends with `$`",
            stance = "ignored",
        },
    },
}
