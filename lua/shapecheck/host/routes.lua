-- What C asks of routes and presets.
local shapecheck = require("shapecheck")
local failure = require("shapecheck.routes.failure")
local wire = require("shapecheck.routes.wire")

local routes = {}

local BUILT_IN = { "openai-chat", "openai-responses", "anthropic-messages", "gemini-generate" }
local MODULES = {
    ["openai-chat"] = "shapecheck.routes.openai_chat",
    ["openai-responses"] = "shapecheck.routes.openai_responses",
    ["anthropic-messages"] = "shapecheck.routes.anthropic_messages",
    ["gemini-generate"] = "shapecheck.routes.gemini_generate",
}
local EVERY_MODE = { prompt = {}, json = {}, schema = {}, strict = {}, tool = {}, ["strict-tool"] = {} }
local BEARER = { header = "Authorization", prefix = "Bearer " }

local function user_routes()
    local defined = require("shapecheck.host.user").script.routes
    return type(defined) == "table" and defined or {}
end

---@param name string
---@return Route
local function find(name)
    return MODULES[name] and require(MODULES[name]) or user_routes()[name]
end

local function sorted_names(map)
    local names = shapecheck.array()
    for name in pairs(map) do
        names[#names + 1] = tostring(name)
    end
    table.sort(names)
    return names
end

---@return {routes: string[], providers: string[]}
function routes.names()
    local names = table.move(BUILT_IN, 1, #BUILT_IN, 1, {})
    for _, name in ipairs(sorted_names(user_routes())) do
        names[#names + 1] = not MODULES[name] and name or nil
    end
    return { routes = names, providers = sorted_names(require("shapecheck.providers")) }
end

local function mistake_in_modes(modes)
    if type(modes) ~= "table" then
        return "has `modes` that is not a table"
    end
    for _, mode in ipairs(sorted_names(modes)) do
        if not EVERY_MODE[mode] or type(modes[mode]) ~= "table" then
            return "has `modes` that does not map modes to their rules, as in `{ prompt = {}, json = {} }`"
        end
    end
    return nil
end

local function mistake_in_route(route)
    if type(route) ~= "table" or type(route.request) ~= "function" or type(route.reply) ~= "function" then
        return "needs the functions `request` and `reply`"
    end
    for _, name in ipairs({ "stream", "base" }) do
        if route[name] ~= nil and type(route[name]) ~= "function" then
            return ("has a `%s` that is not a function"):format(name)
        end
    end
    if route.auth ~= nil and (type(route.auth) ~= "table" or type(route.auth.header) ~= "string") then
        return 'has an `auth` without a header, as in `{ header = "x-api-key" }`'
    end
    return route.modes ~= nil and mistake_in_modes(route.modes) or nil
end

local function find_checked(name)
    if MODULES[name] and user_routes()[name] then
        return nil, ("the script's route `%s` has a built-in route's name; give it another"):format(name)
    end
    local route = find(name)
    if route == nil then
        return nil, ("unknown route `%s`"):format(name)
    end
    local mistake = mistake_in_route(route)
    if mistake then
        return nil, ("the route `%s` %s"):format(name, mistake)
    end
    return route
end

---Whether a scheme, host and port are the provider's own.
---@param preset Preset
---@param origin string
---@return boolean
local function is_own(preset, origin)
    origin = origin:lower():gsub("^(https://.*):443$", "%1")
    for _, domain in ipairs(preset.domains or {}) do
        if origin:find("^https://[%w.-]+$") and origin:sub(-#domain) == domain then
            return true
        end
    end
    return origin == preset.origin
end

-- Gives the address ready for the route's path, and whether it is the preset's own.
local function address_of(url, preset, route, route_name)
    local origin, path, query = url:match("^(%a+://[^/?#]+)([^?#]*)([^#]*)")
    if not origin then
        -- The host reports what is no address, at its place in the suite.
        return url, false
    end
    path = path:gsub("/+$", "")
    local own = is_own(preset, origin)
    local preset_path = path == "" and (own or not preset.origin) and (preset.paths or {})[route_name]
    if preset_path then
        return origin .. preset_path .. query, own
    end
    return (route.base and route.base(origin .. path) or origin .. path) .. query, own
end

local function dialect_of(target, preset, route)
    local dialect = preset.dialect or route.dialect
    if dialect == "openai" and (target.model or ""):find("^ft:") then
        dialect = "openai-fine-tuned"
    end
    return target.dialect or dialect
end

local function cap_in_params(params, route)
    for _, path in ipairs(wire.table(route.cap_keys)) do
        local value = params
        for key in tostring(path):gmatch("[^.]+") do
            value = wire.table(value)[key]
        end
        if (wire.count(value) or 0) > 0 then
            return wire.count(value)
        end
    end
    return nil
end

local function has_own_credentials(target, auth)
    for name in pairs(target.headers or {}) do
        if name:lower() == "authorization" or name:lower() == auth.header:lower() then
            return true
        end
    end
    return false
end

local function why_no_address(target, preset)
    if target.provider then
        return ("provider `%s` needs a `base_url`, such as %s"):format(target.provider, preset.example_url)
    end
    return "a target with a `route` also needs a `provider` or a `base_url`"
end

---@param target TargetKeys
---@return Access?
---@return string? reason
function routes.resolve(target)
    local preset = not target.provider and {} or require("shapecheck.providers")[target.provider]
    if not preset then
        return nil, ("unknown provider `%s`"):format(target.provider)
    end
    local route_name = target.route or preset.route
    if not route_name then
        return nil, "a target needs a `provider` or a `route`"
    end
    local route, mistake = find_checked(route_name)
    if not route then
        return nil, mistake
    end
    local url = target.base_url or preset.origin
    if not url then
        return nil, why_no_address(target, preset)
    end
    local base_url, own = address_of(url, preset, route, route_name)
    local auth = preset.auth or route.auth or BEARER
    local takes_preset_key = own and not has_own_credentials(target, auth)
    return {
        route = route_name,
        base_url = base_url,
        api_key_env = target.api_key_env or takes_preset_key and preset.api_key_env or nil,
        api_key_optional = not target.api_key_env and preset.api_key_optional == true,
        auth = auth,
        max_tokens = cap_in_params(target.params, route),
        dialect = dialect_of(target, preset, route),
        modes = route.modes or EVERY_MODE,
        built_in = MODULES[route_name] ~= nil,
        streams = route.stream ~= nil,
        quirks = preset.quirks or {},
    }
end

---@param route_name string
---@param call Call
---@return Request
function routes.request(route_name, call)
    call.quirks = call.quirks or {}
    local request = find(route_name).request(call)
    if type(request) ~= "table" or type(request.path) ~= "string" or request.body == nil then
        error(("the route `%s` must return a `path` and a `body` from `request`"):format(route_name), 0)
    end
    return request
end

---@param route_name string
---@param status integer
---@param headers table<string, string>
---@param body Json
---@return Reply
function routes.reply(route_name, status, headers, body)
    local reply = find(route_name).reply(status, headers or {}, body)
    if reply == nil then
        if wire.failed(status, body) then
            return failure.read(status, headers or {}, body)
        end
        return failure.unreadable(body, "answer that the route can read", { finish = "error" })
    end
    for _, call in ipairs(type(reply) == "table" and type(reply.calls) == "table" and reply.calls or {}) do
        if type(call) == "table" and type(call.arguments) ~= "string" then
            call.arguments = call.arguments == nil and "{}" or shapecheck.json.encode(call.arguments)
        end
    end
    return reply
end

---@param route_name string
---@param events StreamEvent[]
---@return Json body
function routes.join(route_name, events)
    return (find(route_name).stream(events))
end

---@param route_name string
---@param status integer
---@param headers table<string, string>
---@param events StreamEvent[]
---@return Reply
---@return integer? first the index of the first event that carried output
function routes.stream_reply(route_name, status, headers, events)
    local join = find(route_name).stream
    if not join then
        local message = ("the reply is a stream, and the route `%s` has no `stream`"):format(route_name)
        return { finish = "error", error = { message = message } }
    end
    local body, first = join(events)
    if body == nil then
        return failure.unfinished(events), first
    end
    return routes.reply(route_name, status, headers, body), first
end

return routes
