-- A "no" with a reason, thrown from deep in a walk. Any other error is a bug, and passes through.
local refusal = {}

local Refusal = {}

---@param format string
---@param ... any
function refusal.raise(format, ...)
    error(setmetatable({ reason = format:format(...) }, Refusal))
end

local function settle(succeeded, first, ...)
    if succeeded then
        return first, ...
    elseif getmetatable(first) == Refusal then
        return nil, first.reason
    end
    error(first, 0)
end

---Gives what the function returns, or nil and the reason if it refuses.
---@param action function
---@param ... any
---@return any ...
function refusal.catch(action, ...)
    return settle(pcall(action, ...))
end

return refusal
