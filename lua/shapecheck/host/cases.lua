-- Hands the host the cases that Lua makes, a few at a time, so that neither side holds two copies.

local user = require("shapecheck.host.user")

local cases = {}

local MISTAKE = "`cases` must be a list of cases, or a function that returns a list or an iterator"

---@type fun(): any
local next_case

---A list would end at its first nil, and the cases after that would be lost without a word.
---@param list table
---@return (fun(): any)?
---@return string? mistake
local function over_list(list)
    local length = 0
    while list[length + 1] ~= nil do
        length = length + 1
    end
    for key in pairs(list) do
        if math.type(key) ~= "integer" or key < 1 then
            return nil, ("the list of cases has the key %s: a list counts from 1"):format(key)
        elseif key > length then
            return nil, ("case %d of the list is nil, and a later one is not"):format(length + 1)
        end
    end
    local index = 0
    return function()
        index = index + 1
        return list[index]
    end
end

---Follows a `for` loop's protocol, so that `ipairs(list)` and `coroutine.wrap` both work.
---@param step function
---@param state any
---@param control any
---@return fun(): any
local function over_iterator(step, state, control)
    return function()
        local case
        control, case = step(state, control)
        return (type(control) == "table" or control == nil or case == nil) and control or case
    end
end

---@param source any
---@param state any
---@param control any
---@return (fun(): any)?
---@return string? mistake
local function over(source, state, control)
    if type(source) == "function" then
        return over_iterator(source, state, control)
    elseif type(source) == "table" and (source[1] ~= nil or source[2] ~= nil or next(source) == nil) then
        return over_list(source)
    end
end

---@param path? string a file that returns cases; by default the script's are read
---@return boolean? opened
---@return string? mistake
function cases.open(path)
    local source = user.script.cases
    if path then
        source = user.evaluate(path)
    end
    local iterator, mistake
    if type(source) ~= "function" then
        iterator, mistake = over(source)
    else
        local first, state, control = source()
        iterator, mistake = over(first, state, control)
        if not (iterator or mistake) and type(first) == "table" then
            -- It gave one case, so the function is itself the iterator.
            iterator = function()
                next_case = source
                return first
            end
        end
    end
    if not iterator then
        return nil, mistake or MISTAKE
    end
    next_case = iterator
    return true
end

---@param count integer
---@return Case[] batch fewer than `count` at the end
function cases.take(count)
    local batch = {}
    for index = 1, count do
        batch[index] = next_case()
        if batch[index] == nil then
            break
        end
    end
    return batch
end

return cases
