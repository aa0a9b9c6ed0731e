-- Renames keys to snake_case.
local rename = require("shapecheck.schema.rename")

return rename.shape(function(key)
    return key:find("[%u -]") and table.concat(rename.words(key), "_") or key
end, "no key can be changed to snake_case")
