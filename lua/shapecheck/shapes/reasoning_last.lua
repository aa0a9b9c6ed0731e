-- Adds a free-text field after the answer.
return require("shapecheck.schema.reasoning")(false)
