-- llama.cpp compiles a schema to a grammar, and skips without a word what it cannot express.
local node = require("shapecheck.schema.node")
local set = require("shapecheck.schema.keywords").set
local tests = require("shapecheck.lint.value_tests")

local keywords = set(
    [[uniqueItems contains minContains maxContains prefixItems patternProperties not if then else
    dependentSchemas dependencies $anchor]],
    "ignored"
)
set(
    [[multipleOf minProperties maxProperties propertyNames dependentRequired unevaluatedItems
    unevaluatedProperties]],
    "unconfirmed",
    keywords
)

local integer_bound = {
    accepts = function(_, schema)
        return schema.type ~= nil and (node.is(schema, "integer"))
    end,
    only = "on integers",
    stance = "ignored",
}

---@type Dialect
return {
    title = "llama.cpp",
    date = "2026-12-25",
    sources = { "https://github.com/ggml-org/llama.cpp/blob/master/grammars/README.md" },
    keywords = keywords,
    union_siblings = "ignored",
    narrower = {
        format = tests.string_formats("date-time time date uuid", "ignored"),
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
