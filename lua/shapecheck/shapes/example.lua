-- Shows the suite's `example` in the prompt. It leaves the schema alone: the host encodes the example
-- once the whole chain is known.
return (require("shapecheck.shapes.original"))
