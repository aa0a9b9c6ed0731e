-- Renames keys to camelCase.
local rename = require("shapecheck.schema.rename")

return rename.shape(function(key)
    if not key:find("[_ -]") and not key:find("^%u") then
        return key
    end
    local words = rename.words(key)
    for index = 2, #words do
        words[index] = words[index]:gsub("^%l", string.upper)
    end
    return table.concat(words)
end, "no key can be changed to camelCase")
