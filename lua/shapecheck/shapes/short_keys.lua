-- Renames each key to its initials, with a number where those are taken: `first_name` becomes `fn`.
local rename = require("shapecheck.schema.rename")

return rename.shape(function(key, taken)
    local initials = {}
    for index, word in ipairs(rename.words(key)) do
        initials[index] = word:match("^.[\128-\191]*")
    end
    local stem = table.concat(initials)
    local name, number = stem, 1
    while taken[name] and #name < #key do
        number = number + 1
        name = stem .. number
    end
    return stem ~= "" and #name < #key and name or key
end, "no key can be made shorter")
