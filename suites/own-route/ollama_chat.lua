-- Ollama's /api/chat as a route. It is two pure functions: shapecheck does the sending, the retries,
-- the recording and the judging.

local FINISHES = { stop = "complete", length = "truncated" }

---@param call Call
---@return Request
local function request(call)
    local messages = { call.system and { role = "system", content = call.system } }
    for _, message in ipairs(call.messages) do
        assert(not message.files, "this route sends no files")
        table.insert(messages, { role = message.role, content = message.content })
    end
    local formats = { json = "json", strict = call.schema }
    return {
        path = "/api/chat",
        body = {
            model = call.model,
            messages = messages,
            format = formats[call.mode],
            stream = false,
            options = { num_predict = call.max_tokens, temperature = call.temperature },
        },
    }
end

---@return Reply?
local function reply(status, _, body)
    if status ~= 200 or type(body) ~= "table" or not body.message then
        return nil -- shapecheck reads it as an error, and decides whether to retry
    end
    return {
        finish = FINISHES[body.done_reason] or "complete",
        raw_finish = body.done_reason,
        text = body.message.content,
        reasoning = body.message.thinking,
        usage = { input = body.prompt_eval_count, output = body.eval_count },
        model = body.model,
    }
end

-- Other modes are skipped. Under `fitted`, the schema is first fitted to the target's dialect.
local modes = { prompt = {}, json = {}, strict = { fitted = true } }

---@type Script
return { routes = { ["ollama-chat"] = { request = request, reply = reply, modes = modes } } }
