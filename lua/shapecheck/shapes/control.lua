-- The original again, to show what noise alone looks like.
return (require("shapecheck.shapes.original"))
