-- Adds a free-text field before the answer.
return require("shapecheck.schema.reasoning")(true)
