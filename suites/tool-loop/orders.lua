local ORDERS = {
    ["A-1001"] = { status = "shipped", arrives_in_days = 2 },
    ["A-1002"] = { status = "delivered", days_since_delivery = 12 },
}

---@type Script
return {
    tools = {
        find_order = {
            description = "Looks up an order",
            parameters = {
                type = "object",
                properties = { id = { type = "string", pattern = "^A-[0-9]{4}$" } },
                required = { "id" },
            },
            -- Arguments that break `parameters` never get here: the sample is a violation.
            run = function(args)
                if not ORDERS[args.id] then
                    return nil, "there is no such order" -- the model is told, and goes on
                end
                return ORDERS[args.id]
            end,
        },
    },
}
