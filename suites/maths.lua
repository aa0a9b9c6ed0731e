-- Step-by-step maths, in a suite that is all Lua: does it help to show the work before the answer?
local shapecheck = require("shapecheck")

local object = shapecheck.object -- keeps its keys in order, which a plain table does not

local PROBLEM = "A shop has %d boxes of %d pens. It sells %d pens, and packs the rest in bags of %d. "
    .. "How many full bags is that?"

local function cases()
    local random, list = shapecheck.random(1), {} -- seeded, so every run asks the same
    for index = 1, 40 do
        local boxes, pens, sold, bag = random(6, 40), random(12, 48), random(10, 60), random(3, 9)
        list[index] = {
            problem = PROBLEM:format(boxes, pens, sold, bag),
            expect = { answer = (boxes * pens - sold) // bag },
        }
    end
    return list
end

local steps = { type = "array", items = { type = "string" }, description = "One calculation each" }

---@type Suite
return {
    system = "Solve the problem.",
    prompt = "{{problem}}",
    schema = object(
        "type", "object",
        "properties", object("steps", steps, "answer", { type = "integer" }),
        "required", { "steps", "answer" }
    ),
    cases = cases,
    targets = "targets.yaml",
    shapes = {
        "original", -- the steps, then the answer
        "reversed", -- the answer, then the steps
        "control", -- the original again: any gap between those two is noise
        {
            name = "answer-only",
            schema = { type = "object", properties = { n = { type = "integer" } }, required = { "n" } },
            decode = function(reply)
                return { steps = shapecheck.array(), answer = reply.n }
            end,
        },
    },
    gates = { "truncation <= 5%" },
}
