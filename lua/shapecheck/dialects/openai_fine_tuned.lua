-- OpenAI's strict mode on fine-tuned models, which take fewer keywords.
local shapecheck = require("shapecheck")
local node = require("shapecheck.schema.node")
local openai = require("shapecheck.dialects.openai")
local set = require("shapecheck.schema.keywords").set

local keywords = shapecheck.copy(openai.keywords)
set("minLength maxLength pattern format minimum maximum multipleOf minItems maxItems", "rejected", keywords)
set("exclusiveMinimum exclusiveMaximum", "unconfirmed", keywords)

---@type Dialect
return node.with(openai, "title", "OpenAI strict mode on fine-tuned models", "keywords", keywords)
