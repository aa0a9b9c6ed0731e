-- Hands the host the cases that Lua makes, a few at a time, so that neither side holds two copies.

local user = require("shapecheck.host.user")

local cases = {}

local MISTAKE = "`cases` must be a list of cases, or a function that returns a list or an iterator"

---@type fun(): any
local next_case

---@param list table
---@return fun(): any
local function over_list(list)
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
local function over(source, state, control)
    if type(source) == "function" then
        return over_iterator(source, state, control)
    elseif type(source) == "table" and (source[1] ~= nil or next(source) == nil) then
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
    local iterator
    if type(source) ~= "function" then
        iterator = over(source)
    else
        local first, state, control = source()
        iterator = over(first, state, control)
        if not iterator and type(first) == "table" then
            -- It gave one case, so the function is itself the iterator.
            iterator = function()
                next_case = source
                return first
            end
        end
    end
    if not iterator then
        return nil, MISTAKE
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
