-- The presets. Preset in meta/route.lua describes the keys.

local CHAT, RESPONSES = "openai-chat", "openai-responses"
local MESSAGES, GEMINI = "anthropic-messages", "gemini-generate"
local BEARER = { header = "Authorization", prefix = "Bearer " }

---@type table<string, Preset>
return {
    openai = {
        origin = "https://api.openai.com",
        api_key_env = "OPENAI_API_KEY",
        -- The newest models call tools on Chat Completions only with reasoning off, or not at all.
        route = RESPONSES,
    },
    anthropic = {
        origin = "https://api.anthropic.com",
        api_key_env = "ANTHROPIC_API_KEY",
        route = MESSAGES,
        dialect = "anthropic",
    },
    gemini = {
        origin = "https://generativelanguage.googleapis.com",
        paths = { [CHAT] = "/v1beta/openai" },
        api_key_env = "GEMINI_API_KEY",
        route = GEMINI,
        dialect = "gemini",
    },
    azure = {
        domains = { ".openai.azure.com", ".cognitiveservices.azure.com", ".services.ai.azure.com" },
        example_url = "https://RESOURCE.openai.azure.com",
        paths = { [CHAT] = "/openai/v1", [RESPONSES] = "/openai/v1" },
        api_key_env = "AZURE_OPENAI_API_KEY",
        auth = { header = "api-key" },
        route = CHAT,
        dialect = "azure",
    },
    tokenlab = {
        origin = "https://api.tokenlab.sh",
        api_key_env = "TOKENLAB_API_KEY",
        auth = BEARER,
        route = CHAT,
    },
    openrouter = {
        origin = "https://openrouter.ai",
        paths = { [CHAT] = "/api/v1", [RESPONSES] = "/api/v1", [MESSAGES] = "/api/v1" },
        api_key_env = "OPENROUTER_API_KEY",
        auth = BEARER,
        route = CHAT,
        quirks = { max_tokens_key = "max_tokens" },
    },
    groq = {
        origin = "https://api.groq.com",
        paths = { [CHAT] = "/openai/v1", [RESPONSES] = "/openai/v1" },
        api_key_env = "GROQ_API_KEY",
        route = CHAT,
    },
    deepseek = {
        origin = "https://api.deepseek.com",
        paths = { [CHAT] = "", [MESSAGES] = "/anthropic/v1" },
        api_key_env = "DEEPSEEK_API_KEY",
        route = CHAT,
        quirks = { max_tokens_key = "max_tokens" },
    },
    ollama = {
        origin = "http://127.0.0.1:11434",
        auth = BEARER,
        route = CHAT,
        dialect = "llamacpp",
        quirks = { max_tokens_key = "max_tokens" },
    },
    llamacpp = {
        origin = "http://127.0.0.1:8080",
        api_key_env = "LLAMA_API_KEY",
        api_key_optional = true,
        auth = BEARER,
        route = CHAT,
        dialect = "llamacpp",
        quirks = { max_tokens_key = "max_tokens", ignores_named_tool = true },
    },
    vllm = {
        origin = "http://127.0.0.1:8000",
        api_key_env = "VLLM_API_KEY",
        api_key_optional = true,
        auth = BEARER,
        route = CHAT,
        dialect = "none",
    },
}
